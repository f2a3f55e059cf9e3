import pTimeout from 'p-timeout';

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
