import { ErrandError } from '../core/errors.ts';

export const HOSTED_MODEL_SECONDS = 180;
/** For a model that may be running on a laptop's CPU. */
export const SLOW_MODEL_SECONDS = 900;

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

export const noAnswer = (seconds: number): Error => new Error(`no answer within ${seconds} s`);

export const lateReply = (model: string) => (seconds: number) =>
  new ErrandError(
    'model',
    `${model} did not finish its reply within ${seconds} s. Try again, or raise --model-timeout.`,
  );
