import pRetry from 'p-retry';
import { ErrandError } from '../../core/errors.ts';
import { takeLock } from '../../util/take-lock.ts';
import type { Host } from '../host.ts';

const MAX_HOURS = 6;
const POLLING = { retries: Number.POSITIVE_INFINITY, factor: 1, minTimeout: 250, maxRetryTime: MAX_HOURS * 3_600_000 };

/** Runs `work` in one process at a time. The wait ends when the holder finishes or dies. */
export async function withLock<T>(lock: string, { reporter, signal }: Host, work: () => Promise<T>): Promise<T> {
  const busy = new ErrandError('setup', `Another process has held ${lock} for ${MAX_HOURS} hours. Stop it first.`);
  const acquire = (attempt: number) => {
    const release = takeLock(lock);
    if (!release && attempt === 1) reporter.notice('Another process is fetching this model. Waiting for it.');
    return release ?? Promise.reject(busy);
  };
  // Given the signal, p-retry could reject after the lock was taken.
  const release = await pRetry(acquire, { ...POLLING, shouldRetry: ({ error }) => error === busy && !signal?.aborted });
  try {
    return await work();
  } finally {
    release();
  }
}
