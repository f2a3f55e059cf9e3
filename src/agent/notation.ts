import type { Action } from '../core/action.ts';
import type { Call } from '../core/call.ts';
import type { ReplyForm } from '../core/model.ts';
import type { Control, Screen } from '../core/screen.ts';
import type { BoundCall } from './bind-call.ts';

/** How one step is put to the model, and which replies a grammar leaves it. */
export interface StepNotation {
  /** `shown` is the screen as far as the prompt has room for it. */
  print(shown: Screen): string;
  /** More variables for the prompt `request`. */
  readonly vars: Record<string, unknown>;
  /** How a reply writes a control, and the text to type into one. */
  nameOf(control: Control): string;
  readonly typing: ReplyForm;
  allows(call: BoundCall): boolean;
}

/** A way to write screens and calls for a model, in place of the usual one. */
export interface Notation {
  /** `task` is the work at hand, which under a plan is a subgoal. */
  forStep(task: string, screen: Screen): StepNotation;
  /** The call in the usual notation, which is how guards, journals and scripts know it. */
  read(call: Call, actions: readonly Action[], screen: Screen): Call;
}
