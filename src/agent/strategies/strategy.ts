import type { Ending } from '../../core/action.ts';
import type { RunContext } from '../run-context.ts';

/** A way to get from a task to an ending. Every step that it takes goes into the run's history. */
export type Strategy = (run: RunContext) => Promise<Ending>;
