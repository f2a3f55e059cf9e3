import pTimeout from 'p-timeout';

/** Settles as `work` does, or rejects as soon as the signal aborts, even if the work ignores it. */
export const abortable = <Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> =>
  pTimeout(work, { milliseconds: Number.POSITIVE_INFINITY, signal });
