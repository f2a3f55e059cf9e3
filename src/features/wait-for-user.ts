import { RunOver } from '../agent/run-over.ts';
import { abortable } from '../core/abortable.ts';

const PATIENCE_MS = 15 * 60_000;

/** The user's reply. With nobody to ask, or no reply in time, the run ends `needs_user` with the question. */
export async function waitForUser<Reply>(
  put: ((question: string, signal: AbortSignal) => Promise<Reply | undefined>) | undefined,
  question: string,
  signal: AbortSignal,
): Promise<Reply> {
  const unanswered = new RunOver({ status: 'needs_user', answer: question });
  if (!put) throw unanswered;
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(unanswered), PATIENCE_MS);
  try {
    const waiting = AbortSignal.any([signal, patience.signal]);
    const reply = await abortable(Promise.resolve(put(question, waiting)), waiting);
    if (reply === undefined) throw unanswered;
    return reply;
  } finally {
    clearTimeout(timer);
  }
}
