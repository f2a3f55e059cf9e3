import { setTimeout as pause } from 'node:timers/promises';
import type { Action, ActionContext, Effect } from '../core/action.ts';
import { ActionError } from '../core/errors.ts';
import { message } from '../core/message.ts';

const PAUSE_MS = 1000;

/** The advice of an error, followed by what its kind calls for. Its own prompt stays the error's code. */
export class InterruptedCall extends ActionError {
  readonly recovery;

  constructor(error: ActionError, recovery: 'timed-out-twice' | 'not-resent') {
    super(error.advice, error.interruption);
    this.recovery = message(`errors/recovery/${recovery}`);
  }
}

/** Runs an action. A read or a load that times out is tried once more; nothing else is ever sent twice. */
export async function runWithRecovery(
  action: Action,
  args: Record<string, unknown>,
  context: ActionContext,
): Promise<Effect> {
  const harmless = action.repeatable ?? action.effect === 'read';
  for (let retried = false; ; retried = true) {
    try {
      return await action.run(args, context);
    } catch (error) {
      if (!(error instanceof ActionError) || !error.interruption) throw error;
      if (!harmless) throw new InterruptedCall(error, 'not-resent');
      if (error.interruption !== 'timeout') throw error;
      if (retried) throw new InterruptedCall(error, 'timed-out-twice');
      await pause(PAUSE_MS, undefined, { signal: context.signal });
    }
  }
}
