import { ErrandError } from '../core/errors.ts';
import { withinSeconds } from '../util/deadline.ts';

/** Runs the suite's own code, which may never return. */
export function within<Result>(
  seconds: number,
  what: string,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Result,
): Promise<Awaited<Result>> {
  const late = new ErrandError('setup', `${what} took over ${seconds} s. The suite's "timeout" allows more.`);
  return withinSeconds(seconds, outer, late, (signal) => Promise.resolve(work(signal)));
}
