import type { Ending } from '../core/action.ts';
import { Message, message } from '../core/message.ts';
import type { RunContext } from './run-context.ts';

/**
 * Puts an ending to the extensions' reviews. A message in its place says why the work must go on. No ending stands
 * while the user has said something that the agent has not been given, which may happen during a review too.
 */
export async function reviewEnding(run: RunContext, ending: Ending): Promise<Ending | Message> {
  let verdict: Ending | Message = ending;
  // The end of a subgoal is not the end of the run.
  for (const extension of run.plan.current ? [] : run.extensions) {
    if (verdict instanceof Message || run.inbox.length > 0) break;
    verdict = (await extension.review?.(verdict)) ?? verdict;
  }
  return run.inbox.length > 0 && !(verdict instanceof Message) ? message('errors/user-spoke') : verdict;
}
