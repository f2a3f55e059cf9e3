import type { Ending } from '../../core/action.ts';
import { escapeTags, type Message, message } from '../../core/message.ts';

const MAX_RETURNS = 2;

export const unconfirmed = (claim: Ending, reason: string): Ending => ({
  status: 'failed',
  answer: `Not confirmed: ${reason}\nThe agent claimed: ${claim.answer}`,
});

/** Makes the way for one judge to refuse claims: back to work with the reason at first, and then as a failure. */
export function boundedRejection(): (claim: Ending, reason: string) => Ending | Message {
  let returns = 0;
  return (claim, reason) =>
    ++returns > MAX_RETURNS
      ? unconfirmed(claim, reason)
      : message('errors/review/rejected', { reason: escapeTags(reason) });
}
