import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { ErrandError } from '../../core/errors.ts';
import type { Host } from '../host.ts';
import { retryAfter } from '../retry-after.ts';

const MAX_WAITS = 5;
/** Two of the hub's five-minute windows. */
const MAX_SECONDS = 600;

/** The hub answered 429. */
export class RateLimited extends Error {
  /** How long it asked us to wait, if it said. */
  readonly seconds: number | undefined;

  constructor(headers: Headers) {
    super('HTTP 429');
    // As in `"api";r=0;t=55`: nothing remains of that quota, and it is reset in 55 seconds.
    const spent = (headers.get('ratelimit') ?? '').split(',').filter((quota) => !/;\s*r\s*=\s*0*[1-9]/.test(quota));
    const resets = spent.map((quota) => Number(/;\s*t\s*=\s*(\d+)/.exec(quota)?.[1]));
    const stated = [retryAfter(headers.get('retry-after')) / 1000, ...resets].filter(Number.isFinite);
    this.seconds = stated.length > 0 ? Math.ceil(Math.max(1, ...stated)) : undefined;
  }
}

/** Makes a request again after each wait that the hub asks for, within bounds. */
export function withinRateLimit<T>(what: string, { reporter, signal }: Host, request: () => Promise<T>): Promise<T> {
  let waited = 0;
  return pRetry(request, {
    retries: MAX_WAITS,
    minTimeout: 0,
    async onFailedAttempt({ error, retriesConsumed, retriesLeft }) {
      if (!(error instanceof RateLimited)) throw error;
      const seconds = error.seconds ?? 2 ** retriesConsumed;
      const limited = `The hub limits requests for ${what} (HTTP 429)`;
      waited += seconds;
      if (retriesLeft === 0 || waited > MAX_SECONDS) {
        throw new ErrandError(
          'setup',
          `${limited}, and Errand waits at most ${MAX_WAITS} times and ${MAX_SECONDS} s. Run again in ${seconds} s: ` +
            'a download resumes. A token in HF_TOKEN raises the limit.',
        );
      }
      reporter.notice(`${limited}. Trying again in ${seconds} s.`);
      await sleep(seconds * 1000, undefined, { signal });
    },
  });
}
