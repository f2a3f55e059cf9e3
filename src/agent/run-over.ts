import type { Ending } from '../core/action.ts';
import type { RunResult } from '../core/events.ts';

export type Outcome = Pick<RunResult, 'status' | 'answer' | 'data' | 'cause' | 'error' | 'old' | 'signedOut'> &
  Pick<Ending, 'unsure'>;

/** Thrown, or given as an abort reason, to end a run from wherever the cause is found. */
export class RunOver extends Error {
  readonly outcome: Outcome;

  constructor(outcome: Outcome) {
    super(outcome.answer);
    this.outcome = outcome;
  }
}
