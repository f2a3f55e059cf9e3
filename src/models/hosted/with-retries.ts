import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { ErrandError } from '../../core/errors.ts';
import type { ModelRequest } from '../../core/model.ts';
import type { Reporter } from '../../core/reporter.ts';
import { withinSeconds } from '../../util/deadline.ts';
import { lateReply } from '../time-limits.ts';
import { describeFault, explainFault } from './explain-fault.ts';
import { faultOf } from './fault.ts';
import { withOfferedModels } from './offered-models.ts';
import type { Connection } from './provider.ts';

/** For a fault that waiting is not known to mend. A busy provider is tried until the deadline. */
const MAX_TRIES = 4;
const FIRST_BACKOFF_MS = 500;
const MAX_BACKOFF_MS = 24_000;

interface RetryOptions extends Pick<ModelRequest, 'onWait'> {
  connection: Connection;
  reporter: Reporter;
  /** For all tries together. */
  seconds: number;
  signal: AbortSignal | undefined;
}

export function withRetries<T>(options: RetryOptions, attempt: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const { connection, reporter, seconds, onWait } = options;
  const deadline = Date.now() + seconds * 1000;
  let otherFaults = 0;

  /** Throws if no further try is to be made. */
  async function backOff(error: unknown, tries: number, signal: AbortSignal): Promise<void> {
    if (signal.aborted || error instanceof ErrandError) throw error;
    const fault = faultOf(error, connection);
    if (!fault.transient) throw explainFault(fault, connection);
    if (!fault.busy && fault.waitMs === undefined && ++otherFaults >= MAX_TRIES) {
      throw explainFault(fault, connection, `Gave up after ${tries} tries.`);
    }
    const backoffMs = Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (tries - 1)) * (1 + Math.random() / 4);
    // A provider that names a delay expects the next try to work, and is believed a few times.
    const ms = Math.ceil(Math.max(fault.waitMs ?? backoffMs, tries > MAX_TRIES ? backoffMs : 0));
    const wait = `${Math.ceil(ms / 1000)} s`;
    if (Date.now() + ms >= deadline) {
      const tried = tries > 1 ? `Tried ${tries} times. ` : '';
      throw explainFault(fault, connection, `${tried}A wait of ${wait} would pass --model-timeout.`);
    }
    // The time also keeps this wait from being dropped as a repeat of an earlier notice.
    const until = new Date(Date.now() + ms).toTimeString().slice(0, 8);
    reporter.notice(`${describeFault(fault, connection)} Trying again in ${wait}, at ${until}.`);
    onWait?.({ model: connection.name, reason: fault.message, status: fault.status, tries, ms });
    await sleep(ms, undefined, { signal });
  }

  return withinSeconds(seconds, options.signal, lateReply(connection.name, seconds), (signal) =>
    // A stream's error may be a plain object, which p-retry would discard.
    pRetry(() => attempt(signal).catch((cause) => Promise.reject(new Error('The try failed.', { cause }))), {
      retries: Number.POSITIVE_INFINITY,
      minTimeout: 0,
      factor: 1,
      onFailedAttempt: ({ error, attemptNumber }) => backOff(error.cause, attemptNumber, signal),
    }),
  ).catch(async (error) => Promise.reject(await withOfferedModels(error, connection, options.signal)));
}
