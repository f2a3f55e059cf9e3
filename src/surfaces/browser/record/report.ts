import type { Literal } from '../../../core/call.ts';
import type { ShownGap, ShownMark } from '../../../core/demonstration.ts';
import type { Seen } from '../page/look.ts';

/** The function with which the recorder tells Node of a step. Only our isolated world has it. */
export const STEP_REPORT = 'errandStep';

/** The event with which the page's own world tells that it is going back or forward. */
export const TRAVERSING = 'errand:traversing';

export interface CallDeed {
  kind: 'call';
  name: string;
  /** The keys of the controls that it names, which are its first arguments. */
  keys: number[];
  args?: Literal[];
  keywords?: Record<string, Literal>;
  secret?: string | undefined;
  /** A later call on the same control adds to it, and does not take its place. */
  adds?: boolean;
}

/** `stray` is a click or a drag on what is no control. It is left out, unless it turns out to have done something. */
export type Deed = CallDeed | ShownMark | ShownGap | { kind: 'stray'; text: string } | { kind: 'nothing' };

/**
 * A step is reported before the page can answer it, as the page may be gone a moment later. A report with the id of
 * an earlier one corrects that.
 */
export interface StepReport {
  id: number;
  deed: Deed;
  /** The document as it was just before. */
  seen?: Seen | undefined;
  /** A script made this change. It counts only if that script is not the page's. */
  isScripted?: boolean;
}

/** `traversed`: the page itself is going back or forward. */
export type Report = StepReport | 'traversed';
