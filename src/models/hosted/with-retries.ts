import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { ErrandError } from '../../core/errors.ts';
import type { Reporter } from '../../core/reporter.ts';
import { withinSeconds } from '../../util/deadline.ts';
import { lateReply } from '../time-limits.ts';
import { describeFault, explainFault } from './explain-fault.ts';
import { faultOf } from './fault.ts';
import type { Connection } from './provider.ts';

const MAX_TRIES = 4;
/** A provider that names a delay expects the next try to work. */
const MAX_TRIES_WHEN_TOLD = 8;
const FIRST_BACKOFF_MS = 500;

interface RetryOptions {
  connection: Connection;
  reporter: Reporter;
  /** For all tries together. */
  seconds: number;
  signal: AbortSignal | undefined;
}

export function withRetries<T>(options: RetryOptions, attempt: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const { connection, reporter, seconds } = options;
  const deadline = Date.now() + seconds * 1000;

  /** Throws if no further try is to be made. */
  async function backOff(error: unknown, tries: number, signal: AbortSignal): Promise<void> {
    if (signal.aborted || error instanceof ErrandError) throw error;
    const fault = faultOf(error, connection.key);
    if (!fault.transient) throw explainFault(fault, connection);
    if (tries >= (fault.waitMs === undefined ? MAX_TRIES : MAX_TRIES_WHEN_TOLD)) {
      throw explainFault(fault, connection, `Gave up after ${tries} tries.`);
    }
    const waitMs = fault.waitMs ?? FIRST_BACKOFF_MS * 2 ** (tries - 1) * (1 + Math.random() / 2);
    const wait = `${Math.ceil(waitMs / 1000)} s`;
    if (Date.now() + waitMs >= deadline) {
      throw explainFault(fault, connection, `A wait of ${wait} would pass --model-timeout.`);
    }
    reporter.notice(`${describeFault(fault, connection)} Trying again in ${wait}.`);
    await sleep(waitMs, undefined, { signal });
  }

  return withinSeconds(seconds, options.signal, lateReply(connection.name, seconds), (signal) =>
    // A stream's error may be a plain object, which p-retry would discard.
    pRetry(() => attempt(signal).catch((cause) => Promise.reject(new Error('The try failed.', { cause }))), {
      retries: MAX_TRIES_WHEN_TOLD,
      minTimeout: 0,
      onFailedAttempt: ({ error, attemptNumber }) => backOff(error.cause, attemptNumber, signal),
    }),
  );
}
