import type { BoundCall } from '../../../agent/bind-call.ts';
import type { StepNotation } from '../../../agent/notation.ts';
import type { RunContext } from '../../../agent/run-context.ts';
import { shortLabelOf } from '../../../core/control-labels.ts';
import type { ReplyForm } from '../../../core/model.ts';
import { printNode, printScreen, quote } from '../../../core/print-screen.ts';
import { type Control, isControl, type Screen, type ScreenNode } from '../../../core/screen.ts';
import { type Excerpt, findExcerpt } from './excerpt.ts';
import { isSensible } from './is-sensible.ts';
import { type Clues, gatherClues, type Lead } from './lead.ts';
import { findLeads, seemsFinished } from './leads.ts';
import { Progress } from './progress.ts';
import { readTask } from './read-task.ts';
import { typingForm } from './typing-form.ts';

const POSES_AS_CONTROL = /\b(button|link|\w*box|radio|switch|tab|option|\w+item|slider) "/g;

/** One step's help for a small model: a shorter screen, the likely next call, and fewer to choose from. */
export class Guide implements StepNotation {
  /** What `type` may be given. */
  readonly typing: ReplyForm;
  private readonly clues: Clues;
  private readonly found: Lead[];
  private readonly inView: Excerpt | undefined;

  constructor(run: RunContext, screen: Screen) {
    const { steps } = run.history;
    this.clues = gatherClues(readTask(run), screen, new Progress(steps, screen));
    this.typing = typingForm(run, steps, screen);
    const calls = run.operator.actions.map(({ name }) => name);
    this.found = findLeads(this.clues).filter(({ call }) => calls.includes(call));
    this.inView = findExcerpt(this.clues, this.found);
  }

  get vars(): StepNotation['vars'] {
    return { lead: this.lead, excerpt: this.inView && !this.inView.value ? this.inView.text : '' };
  }

  /** Only one: given several, a small model takes the last. */
  private get lead(): { call: string; args: string[] } | undefined {
    const [lead] = this.found;
    if (!lead) return seemsFinished(this.clues) ? { call: 'done', args: [] } : undefined;
    const target = typeof lead.target === 'string' ? quote(lead.target) : this.nameOf(lead.target);
    const value = lead.value ?? this.inView?.value;
    return { call: lead.call, args: value ? [target, quote(value)] : [target] };
  }

  nameOf = (control: Control): string => quote(shortLabelOf(this.clues.screen, control));

  /**
   * The screen without ids. An input that has just been set stays as it was, since the history tells of it: the
   * screen's text then holds from step to step, and the model need not read it again.
   */
  print(shown: Screen): string {
    const print = (node: ScreenNode): string => {
      if (!isControl(node)) return printNode(node).replace(POSES_AS_CONTROL, '$1 \\"');
      const control = this.clues.progress.unsent.find(({ id }) => id === node.id) ?? node;
      const states = control.states?.filter((state) => state !== 'focused' && state !== 'multiline');
      const name = control.name || shortLabelOf(this.clues.screen, node);
      return printNode({ ...control, name, states }).replace(/^\S+ /, '');
    };
    return printScreen(shown, print);
  }

  allows = (call: BoundCall): boolean => isSensible(call, this.clues, this.found);
}
