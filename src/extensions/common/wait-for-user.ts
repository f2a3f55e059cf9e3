import { RunOver } from '../../agent/run-over.ts';
import { withinSeconds } from '../../util/deadline.ts';

const PATIENCE_SECONDS = 15 * 60;

/** The user's reply. With nobody to ask, or no reply in time, the run ends `needs_user` with the question. */
export async function waitForUser<Reply>(
  put: ((question: string, signal: AbortSignal) => Promise<Reply | undefined>) | undefined,
  question: string,
  signal: AbortSignal,
): Promise<Reply> {
  const unanswered = new RunOver({ status: 'needs_user', answer: question });
  if (!put) throw unanswered;
  const reply = await withinSeconds(PATIENCE_SECONDS, signal, unanswered, async (waiting) => put(question, waiting));
  if (reply === undefined) throw unanswered;
  return reply;
}
