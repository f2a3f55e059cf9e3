import { inert, type Message, message } from '../core/message.ts';
import { shorten } from '../core/text.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { CallResult } from './operator.ts';

export interface Step {
  number: number;
  thought: string;
  /** The calls as the model wrote them, one a line. Empty if its reply could not be used. */
  action: string;
  results: CallResult[];
  /** Warnings and messages from the user that followed the step. */
  advice: Message[];
}

/** A step as prompts see it. */
export interface StepView {
  number: number;
  thought: string;
  action: string;
  results: { call: string; ok: boolean; changed: boolean; says: Message[] }[];
  advice: Message[];
}

/** Longer results are shown once, beside the screen, and never enter the history. */
const BULKY_CHARACTERS = 700;
const MAX_THOUGHT_CHARACTERS = 1200;
const MAX_CALL_CHARACTERS = 1200;

/** What the agent has done. It only grows, until old steps are folded into a summary. */
export class History {
  /** Every step, folded or not. */
  readonly steps: Step[] = [];
  /** The steps that prompts still show. */
  views: StepView[] = [];
  summary = '';
  /** How many steps the summary stands for. */
  folded = 0;
  /** The bulky results of the last step. */
  readout: Message[] = [];
  /** Everything that the user has said since giving the task. It is never folded away. */
  readonly steering: string[] = [];
  private readonly prompts: Prompts;

  constructor(prompts: Prompts) {
    this.prompts = prompts;
  }

  add(step: Step): void {
    this.steps.push(step);
    this.readout = [];
    const brief = (said: Message): Message => {
      if (this.prompts.render(said).length <= BULKY_CHARACTERS || said.prompt === 'effects/changed') return said;
      this.readout.push(said);
      return message('effects/shown-once');
    };
    const results = step.results.map(({ call, ok, changed, says }) => ({
      call: shorten(call, MAX_CALL_CHARACTERS),
      ok,
      changed,
      says: says.map(brief),
    }));
    const thought = inert(shorten(step.thought, MAX_THOUGHT_CHARACTERS));
    const action = step.action.replace(/^.+$/gm, (call) => shorten(call, MAX_CALL_CHARACTERS));
    this.views.push({ number: step.number, thought, action, results, advice: step.advice });
  }

  fold(count: number, summary: string): void {
    this.views = this.views.slice(count);
    this.folded += count;
    this.summary = summary;
  }
}
