import { abortable } from '../core/abortable.ts';
import { ErrandError } from '../core/errors.ts';

/** Runs the suite's own code, which may never return. */
export async function within<Result>(
  seconds: number,
  what: string,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Result,
): Promise<Awaited<Result>> {
  const deadline = new AbortController();
  const late = () => new ErrandError('setup', `${what} took over ${seconds} s. The suite's "timeout" allows more.`);
  const timer = setTimeout(() => deadline.abort(late()), seconds * 1000);
  const signal = AbortSignal.any([outer, deadline.signal]);
  try {
    signal.throwIfAborted();
    return await abortable(Promise.resolve(work(signal)), signal);
  } finally {
    clearTimeout(timer);
  }
}
