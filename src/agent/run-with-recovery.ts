import pRetry from 'p-retry';
import type { Action, ActionContext, Effect } from '../core/action.ts';
import { ActionError } from '../core/errors.ts';
import { escapeTags, type Message, message } from '../core/message.ts';
import type { Sent } from '../core/request.ts';
import { shorten } from '../util/text.ts';

const PAUSE_MS = 1000;

/** The advice of an error, followed by what its kind calls for. Its own prompt stays the error's code. */
export class InterruptedCall extends ActionError {
  readonly recovery;

  constructor(error: ActionError, recovery: 'timed-out-twice' | 'not-resent') {
    super(error.advice, error.interruption);
    this.recovery = message(`errors/recovery/${recovery}`);
  }
}

/** What a failed call says, with what it has sent in place of a guess. `isComplete`: nothing else reached a server. */
export function withWhatLeft(says: Message[], sent: Sent[], isComplete: boolean): Message[] {
  const sure = says.filter(({ prompt }) => prompt !== 'errors/recovery/not-resent');
  const sends = sent
    .filter(({ isBeacon }) => !isBeacon)
    .map(({ method, url }) => escapeTags(`${method} ${shorten(url, 200)}`));
  if (sends.length > 0)
    return [...sure, message('errors/recovery/already-sent', { sends: [...new Set(sends)].slice(-3) })];
  const isKnown = isComplete && sent.length === 0 && sure.length < says.length;
  return isKnown ? [...sure, message('errors/recovery/nothing-sent')] : says;
}

/** Runs an action. A read or a load that times out is tried once more; nothing else is ever sent twice. */
export async function runWithRecovery(
  action: Action,
  args: Record<string, unknown>,
  context: ActionContext,
): Promise<Effect> {
  const harmless = action.repeatable ?? action.effect === 'read';
  const isTimeout = (error: unknown) => error instanceof ActionError && error.interruption === 'timeout';
  const shouldRetry = ({ error }: { error: unknown }) => harmless && isTimeout(error);
  try {
    return await pRetry(() => action.run(args, context), {
      retries: 1,
      minTimeout: PAUSE_MS,
      shouldRetry,
      signal: context.signal,
    });
  } catch (error) {
    if (!(error instanceof ActionError) || !error.interruption) throw error;
    if (!harmless) throw new InterruptedCall(error, 'not-resent');
    throw isTimeout(error) ? new InterruptedCall(error, 'timed-out-twice') : error;
  }
}
