import { abortable } from './abortable.ts';

/** Settles as `work` does, or rejects with `late()` after so many milliseconds. */
export function within<Result>(work: Promise<Result>, ms: number, late: () => Error): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(late()), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Gives `work` a signal that also aborts after `seconds`. Whatever `work` then throws, the abort's reason wins. */
export async function withDeadline<T>(
  seconds: number,
  late: (seconds: number) => Error,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(late(seconds)), seconds * 1000);
  const signal = outer ? AbortSignal.any([outer, deadline.signal]) : deadline.signal;
  try {
    return await work(signal);
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    clearTimeout(timer);
  }
}

/** As `withDeadline`, for work that may ignore its signal: it is not waited for once that aborts. */
export const withinSeconds = <Result>(
  seconds: number,
  outer: AbortSignal,
  late: Error,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> =>
  withDeadline(
    seconds,
    () => late,
    outer,
    (signal) => abortable(work(signal), signal),
  );
