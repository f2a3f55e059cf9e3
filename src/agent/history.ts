import { shortLabelOf } from '../core/control-labels.ts';
import type { Emit } from '../core/events.ts';
import { escapeTags, type Message, mapText, message } from '../core/message.ts';
import { quote } from '../core/print-screen.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { shorten } from '../util/text.ts';
import type { CallResult } from './call-result.ts';

export interface Step {
  number: number;
  thought: string;
  /** The calls as the model wrote them, one a line. Empty if its reply could not be used. */
  action: string;
  results: CallResult[];
  /** What the model is told in place of `results`, where that differs. */
  told?: CallResult[];
  /** Where the action is Python: what that printed or raised. */
  output?: Message[];
  /** Warnings and messages from the user that followed the step. */
  advice: Message[];
}

/** A call as prompts see it. `name`, `target` and `texts` let a template retell it in fewer tokens. */
interface CallView {
  call: string;
  name: string;
  target: string;
  texts: string[];
  ok: boolean;
  changed: boolean;
  /** All that the model is told, and the part of it that the next screen does not show. */
  says: Message[];
  facts: Message[];
}

/** A step as prompts see it. */
interface StepView {
  number: number;
  thought: string;
  action: string;
  results: CallView[];
  advice: Message[];
}

/** A longer result takes from the room for such results. */
const BRIEF_CHARACTERS = 700;
/** A longer one, or one that finds no room, is shown once, beside the screen, and never enters the history. */
const BULKY_CHARACTERS = 8500;
const MAX_ROOM_CHARACTERS = 30_000;
/** A smaller window has no such room. */
const ROOMY_WINDOW_TOKENS = 30_000;
const MAX_THOUGHT_CHARACTERS = 1200;
const MAX_CALL_CHARACTERS = 1200;

const SCREEN_CHANGES = ['effects/changed', 'effects/moved'];

function partsOf({ bound, screen }: CallResult): Pick<CallView, 'name' | 'target' | 'texts'> {
  const [control] = bound?.targets.values() ?? [];
  const texts = Object.values(bound?.args ?? {}).filter((value) => typeof value === 'string');
  return {
    name: bound?.action.name ?? '',
    target: control ? quote(shortLabelOf(screen, control)) : '',
    texts: texts.map((text) => quote(shorten(text, MAX_CALL_CHARACTERS))),
  };
}

/** What the agent has done. It only grows, until old steps are folded into a summary. */
export class History {
  /** Every step, folded or not. */
  readonly steps: Step[] = [];
  /** The steps that prompts still show. */
  views: StepView[] = [];
  summary = '';
  /** How many steps prompts no longer show. */
  folded = 0;
  /** How many of those were taken before the subgoal at hand, which knows nothing of them. */
  start = 0;
  /** The step that would end the run. It is added once its ending has been reviewed. */
  underReview: Step | undefined;
  /** The bulky results of the last step. */
  readout: Message[] = [];
  /** Everything that the user has said since giving the task. It is never folded away. */
  readonly steering: string[] = [];
  /** How many of the latest steps an interrupted subgoal took. It must still know of them when it starts again. */
  unfinished = 0;
  /** How many characters of longer results the steps that are shown may hold, and how many each does. */
  private room = 0;
  private readonly held = new WeakMap<Step, number>();
  private readonly prompts: Prompts;
  private readonly emit: Emit;

  constructor(prompts: Prompts, emit: Emit = () => {}) {
    this.prompts = prompts;
    this.emit = emit;
  }

  /** In a large window, a list that was read stays in sight while it is worked through. */
  fitTo(windowTokens: number): void {
    this.room = windowTokens < ROOMY_WINDOW_TOKENS ? 0 : Math.min(MAX_ROOM_CHARACTERS, windowTokens / 2);
  }

  add(step: Step): void {
    this.steps.push(step);
    this.underReview = undefined;
    this.readout = [];
    const shown = this.steps.slice(-1 - this.views.length);
    const brief = (said: Message): Message => {
      const { length } = this.prompts.render(said);
      if (length <= BRIEF_CHARACTERS || SCREEN_CHANGES.includes(said.prompt)) return said;
      const held = shown.reduce((sum, one) => sum + (this.held.get(one) ?? 0), 0);
      if (length <= BULKY_CHARACTERS && held + length <= this.room) {
        this.held.set(step, (this.held.get(step) ?? 0) + length);
        return said;
      }
      this.readout.push(said);
      return message('effects/shown-once');
    };
    const results = (step.told ?? step.results).map((result): CallView => {
      const says = result.says.map(brief);
      const facts = says.filter(({ prompt }) => !SCREEN_CHANGES.includes(prompt));
      const { call, ok, changed } = result;
      return { call: shorten(call, MAX_CALL_CHARACTERS), ...partsOf(result), ok, changed, says, facts };
    });
    const thought = escapeTags(shorten(step.thought, MAX_THOUGHT_CHARACTERS));
    const action = step.action.replace(/^.+$/gm, (call) => shorten(call, MAX_CALL_CHARACTERS));
    this.views.push({ number: step.number, thought, action, results, advice: step.advice });
  }

  /** Changes what has been said so far, for a secret that became known only later. */
  rewrite(change: (text: string) => string): void {
    this.views = mapText(this.views, change);
    this.summary = change(this.summary);
    this.steering.splice(0, this.steering.length, ...this.steering.map(change));
    for (const step of this.steps) {
      [step.thought, step.action] = [change(step.thought), change(step.action)];
      step.output &&= mapText(step.output, change);
      for (const result of step.results)
        [result.call, result.says] = [change(result.call), mapText(result.says, change)];
    }
  }

  /** Puts `summary` in the place of all that came before a subgoal. One that was interrupted keeps its own steps. */
  startAfresh(summary: string): void {
    this.start = Math.max(0, this.folded + this.views.length - this.unfinished);
    if (this.unfinished === 0) this.readout = [];
    if (this.start >= this.folded) this.fold(this.start - this.folded, summary);
  }

  fold(count: number, summary: string): void {
    this.views = this.views.slice(count);
    this.folded += count;
    this.summary = summary;
    this.emit({ type: 'folded', steps: this.folded, summary });
  }
}
