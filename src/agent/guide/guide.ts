import { message } from '../../core/message.ts';
import { printLine, printNode, printScreen, quote } from '../../core/print-screen.ts';
import { type Control, isControl, type Screen, type ScreenNode, screenLines } from '../../core/screen.ts';
import { shorten } from '../../core/text.ts';
import type { BoundCall } from '../bind-call.ts';
import type { History } from '../history.ts';
import type { RunContext } from '../run-context.ts';
import { senderOf } from './form-leads.ts';
import { handleOf } from './handles.ts';
import { type Clues, gatherClues, type Lead } from './lead.ts';
import { findLeads } from './leads.ts';
import { holdsInput, Progress } from './progress.ts';
import { parseWordLists, TaskReading } from './task-reading.ts';

const LEADS_SHOWN = 3;
const MAX_EXCERPT = 120;
const POSES_AS_CONTROL = /\b(button|link|\w*box|radio|switch|tab|option|\w+item|slider) "/g;

/** One step's help for a small model: a shorter screen, the calls that are likely left, and fewer to choose from. */
export class Guide {
  private readonly clues: Clues;
  private readonly found: Lead[];

  constructor(run: RunContext, { steps, steering }: History, screen: Screen) {
    const lists = parseWordLists(run.prompts.render(message('words')));
    const task = new TaskReading([run.task, ...steering].join('\n'), lists);
    this.clues = gatherClues(task, screen, new Progress(steps, screen));
    const calls = run.operator.actions.map(({ name }) => name);
    this.found = findLeads(this.clues).filter(({ call }) => calls.includes(call));
  }

  get leads(): { call: string; target: string }[] {
    return this.found.slice(0, LEADS_SHOWN).map(({ call, target, option }) => ({
      call,
      target: typeof target === 'string' ? quote(target) : this.nameOf(target) + (option ? ` ${quote(option)}` : ''),
    }));
  }

  /** The line of text that the task speaks of most, to be said again where a small model will heed it. */
  get excerpt(): string {
    const { task, screen, progress } = this.clues;
    const isWanted = task.asks || (this.found[0]?.call === 'type' && !task.quoted[0] && progress.unsent.length === 0);
    const lines = screenLines(screen.nodes).filter((line) => !line.some((node) => isControl(node) || node.role === 'heading'));
    const scored = lines.map(printLine).map((text) => ({ text, shared: task.sharedWith(text).length }));
    const [best, next] = scored.sort((a, b) => b.shared - a.shared);
    return isWanted && best && next && best.shared > next.shared ? shorten(best.text, MAX_EXCERPT) : '';
  }

  nameOf = (control: Control): string => quote(handleOf(this.clues.screen, control));

  /**
   * The screen without ids. An input that has just been set stays as it was, since the history tells of it: the
   * screen's text then holds from step to step, and the model need not read it again.
   */
  print(shown: Screen): string {
    const print = (node: ScreenNode): string => {
      if (!isControl(node)) return printNode(node).replace(POSES_AS_CONTROL, '$1 \\"');
      const control = this.clues.progress.unsent.find(({ id }) => id === node.id) ?? node;
      const states = control.states?.filter((state) => state !== 'focused' && state !== 'multiline');
      const name = control.name || handleOf(this.clues.screen, node);
      return printNode({ ...control, name, states }).replace(/^\S+ /, '');
    };
    return printScreen(shown, print);
  }

  /** False for the calls that are almost surely mistakes now. */
  allows = (call: BoundCall): boolean => {
    const { found, clues } = this;
    const { progress, task } = clues;
    const firm = found.filter((lead) => lead.firm);
    const hasNotBegun = progress.moves.length === 0 && found.length > 0;
    if (call.action.ends) return task.asks || !(hasNotBegun || (call.action.name === 'done' && firm[0]));
    const [target] = call.targets.values();
    const isAgain = call.action.name === 'click' && progress.hasJustClicked(target);
    if (isAgain && found[0] && !found.some((lead) => lead.target === target)) return false;
    const isSentBy = ({ target: input }: Lead) => typeof input !== 'string' && holdsInput(input) && senderOf(input, clues) === target;
    return !progress.wouldRedo(call) && !(target && firm.some(isSentBy));
  };
}
