import { abortable } from '../core/abortable.ts';

/** Does `work` under a deadline. At the deadline its signal aborts and `late` is thrown, whatever the work does. */
export async function withinSeconds<Result>(
  seconds: number,
  stopped: AbortSignal,
  late: Error,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  stopped.throwIfAborted();
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(late), seconds * 1000);
  const signal = AbortSignal.any([stopped, deadline.signal]);
  try {
    return await abortable(work(signal), signal);
  } finally {
    clearTimeout(timer);
  }
}
