import type { Step } from '../../agent/history.ts';
import { type CallResult, Operator } from '../../agent/operator.ts';
import type { RunContext } from '../../agent/run-context.ts';
import type { Call } from '../../core/call.ts';
import { printScreen } from '../../core/print-screen.ts';
import type { Screen } from '../../core/screen.ts';
import type { CourseHost } from '../../runtime/options.ts';
import type { Seeker } from './seek.ts';

const STEPS_KEPT = 30;

/** Where a script's calls are made: each is a step, under every guard but those against an agent that is stuck. */
export class Stage implements Seeker {
  readonly operator: Operator;
  readonly signal: AbortSignal;
  readonly find: Seeker['find'];
  /** The latest steps, for an agent that takes over. */
  readonly steps: Step[] = [];
  stepsLeftOut = 0;
  private readonly run: RunContext;

  constructor(run: RunContext, { surface, withoutByHand: without }: CourseHost) {
    const extensions = run.extensions.filter((extension) => extension !== run.progress);
    this.run = run;
    this.signal = run.signal;
    this.operator = new Operator({ surface, extensions, prompts: run.prompts, without, emit: run.emit });
    const canFind = this.operator.actions.some(({ name }) => name === 'find');
    this.find = canFind ? (text) => this.perform({ name: 'find', args: [text], keywords: {} }) : undefined;
  }

  current(): Promise<Screen> {
    return this.operator.current(this.signal);
  }

  look(): Promise<Screen> {
    return this.operator.look(this.signal);
  }

  /** The step limit is for a model: only the time limit ends a script. */
  async beginStep(): Promise<void> {
    const { meter, emit, extensions } = this.run;
    const screen = await this.current();
    meter.goOnFrom(meter.steps + 1);
    emit({ type: 'observed', location: screen.location, screen: printScreen(screen) });
    for (const extension of extensions) await extension.observed?.(screen);
  }

  async perform(call: Call): Promise<CallResult> {
    await this.beginStep();
    const result = await this.operator.perform(call, this.signal);
    this.steps.push({ number: this.run.meter.steps, thought: '', action: result.call, results: [result], advice: [] });
    this.stepsLeftOut += this.steps.splice(0, this.steps.length - STEPS_KEPT).length;
    return result;
  }
}
