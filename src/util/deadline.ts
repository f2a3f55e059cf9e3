import pTimeout from 'p-timeout';

/** Settles as `work` does, or rejects with `late()` after so many milliseconds. */
export const within = <Result>(work: Promise<Result>, milliseconds: number, late: () => Error): Promise<Result> =>
  pTimeout(work, { milliseconds, fallback: () => Promise.reject(late()) });

/** Gives `work` a signal that aborts with `outer`, or with `late` after `seconds`, and then rejects for that reason. */
export async function withinSeconds<Result>(
  seconds: number,
  outer: AbortSignal | undefined,
  late: Error,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  outer?.throwIfAborted();
  const deadline = new AbortController();
  return pTimeout(work(outer ? AbortSignal.any([outer, deadline.signal]) : deadline.signal), {
    milliseconds: Math.max(1, seconds * 1000),
    signal: outer,
    fallback() {
      deadline.abort(late);
      throw late;
    },
  });
}
