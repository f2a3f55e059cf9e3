import { setTimeout as sleep } from 'node:timers/promises';
import { ErrandError } from '../../core/errors.ts';
import type { Reporter } from '../../core/reporter.ts';
import type { Connection } from './connection.ts';
import { describeFault, explainFault } from './explain-fault.ts';
import { faultOf } from './fault.ts';

const MAX_TRIES = 4;
/** A provider that names a delay expects the next try to work. */
const MAX_TRIES_WHEN_TOLD = 8;
const FIRST_BACKOFF_MS = 500;

interface RetryOptions {
  connection: Connection;
  reporter: Reporter;
  signal: AbortSignal;
  /** On the clock of `Date.now()`. */
  deadline: number;
}

export async function withRetries<T>(options: RetryOptions, attempt: () => Promise<T>): Promise<T> {
  const { connection, reporter, signal, deadline } = options;
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (signal.aborted || error instanceof ErrandError) throw error;
      const fault = faultOf(error, connection.key);
      if (!fault.passing) throw explainFault(fault, connection);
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
  }
}
