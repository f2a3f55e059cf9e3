import type { CallResult } from '../../agent/call-result.ts';
import type { Step } from '../../agent/history.ts';
import { announceScreen, type RunContext } from '../../agent/run-context.ts';
import type { Call } from '../../core/call.ts';
import type { Screen } from '../../core/screen.ts';
import type { Seeker } from './seek.ts';

const STEPS_KEPT = 30;

/** Makes each of a script's calls a step of the run, under every guard but those against an agent that is stuck. */
export class ScriptSteps implements Seeker {
  readonly signal: AbortSignal;
  readonly find: Seeker['find'];
  /** The latest steps, for an agent that takes over. */
  readonly latest: Step[] = [];
  leftOut = 0;
  /** Whether a call has loaded a page. */
  hasMoved = false;
  private readonly run: RunContext;
  private readonly afterLook: () => Promise<unknown>;

  /** `afterLook` may clear the way for whatever is being waited for. */
  constructor(run: RunContext, afterLook: () => Promise<unknown>) {
    this.run = run;
    this.afterLook = afterLook;
    this.signal = run.signal;
    const search = run.operator.actions.find(({ does }) => does === 'search');
    this.find = search && ((text) => this.perform({ name: search.name, args: [text], keywords: {} }));
  }

  current(): Promise<Screen> {
    return this.run.operator.current(this.signal);
  }

  async look(): Promise<Screen> {
    await this.run.operator.look(this.signal);
    await this.afterLook();
    return this.current();
  }

  /** The step limit is for a model: only the time limit ends a script. */
  async beginStep(): Promise<void> {
    const { meter } = this.run;
    const screen = await this.current();
    meter.goOnFrom(meter.steps + 1);
    await announceScreen(this.run, screen);
  }

  async perform(call: Call): Promise<CallResult> {
    await this.beginStep();
    const result = await this.run.operator.perform(call, this.signal);
    this.hasMoved ||= Boolean(result.navigated);
    this.latest.push({ number: this.run.meter.steps, thought: '', action: result.call, results: [result], advice: [] });
    this.leftOut += this.latest.splice(0, this.latest.length - STEPS_KEPT).length;
    return result;
  }
}
