import type { Ending } from '../../core/action.ts';
import type { History } from '../history.ts';
import type { RunContext } from '../run-context.ts';

/** A way to get from a task to an ending. Every step that it takes goes into `history`. */
export type Strategy = (run: RunContext, history: History) => Promise<Ending>;
