import type { Misfit } from './misfit.ts';

export type Variables = Record<string, string | number>;

/** How far a script got. With no `stop`, it reached its end or called `done` or `fail`. */
export interface Played {
  /** What it printed. */
  output?: string;
  stop?: {
    line: number;
    /** A call that did not work, or a fault of the script's own. */
    cause: Misfit | string;
  };
}
