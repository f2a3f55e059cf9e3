import { ErrandError } from '../core/errors.ts';
import type { Cause } from '../core/events.ts';
import { addUsage, NO_USAGE, type Usage } from '../core/model.ts';
import { plural } from '../util/text.ts';
import { RunOver } from './run-over.ts';

interface Limits {
  maxSteps: number;
  /** In seconds. */
  maxTime: number;
  maxTokens?: number | undefined;
  /** In US dollars. */
  maxCost?: number | undefined;
}

const limitReached = (cause: Cause, limit: string): RunOver =>
  new RunOver({ status: 'stopped', cause, answer: `Stopped at the limit of ${limit}. Raise it with --${cause}.` });

/** Counts what a run spends, and ends the run at a limit. */
export class Meter {
  steps = 0;
  usage: Usage = NO_USAGE;
  private readonly limits: Limits;
  private before = { steps: 0, usage: NO_USAGE };
  private deadline: number | undefined;
  private alarm: AbortController | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private waits = 0;
  private stoppedAt = 0;

  constructor(limits: Limits) {
    this.limits = limits;
  }

  /** Counts on from work that is already done, and that the limits do not cover. */
  goOnFrom(steps: number, usage = this.usage): void {
    this.before = { steps, usage };
    this.steps = steps;
    this.usage = usage;
  }

  get stepsLeft(): number {
    return this.limits.maxSteps - (this.steps - this.before.steps);
  }

  /** Aborts at the time limit, which counts from the first call. Returns the way to call that off. */
  startClock(controller: AbortController): () => void {
    this.deadline ??= performance.now() + this.limits.maxTime * 1000;
    this.setAlarm(controller);
    return () => this.setAlarm(undefined);
  }

  /** Waits for the user, whose time is not the run's. */
  async offClock<Value>(wait: () => Promise<Value>): Promise<Value> {
    if (this.waits++ === 0) this.stoppedAt = performance.now();
    this.setAlarm(this.alarm);
    try {
      return await wait();
    } finally {
      if (--this.waits === 0 && this.deadline !== undefined) this.deadline += performance.now() - this.stoppedAt;
      this.setAlarm(this.alarm);
    }
  }

  private setAlarm(alarm: AbortController | undefined): void {
    clearTimeout(this.timer);
    this.alarm = alarm;
    if (!alarm || this.waits > 0) return;
    const ring = () => alarm.abort(limitReached('max-time', plural(this.limits.maxTime, 'second')));
    this.timer = setTimeout(ring, Math.max(0, (this.deadline ?? 0) - performance.now()));
  }

  beginStep(): void {
    if (this.stepsLeft <= 0) throw limitReached('max-steps', plural(this.limits.maxSteps, 'step'));
    this.checkSpending();
    this.steps++;
  }

  checkSpending(): void {
    const { maxTokens, maxCost } = this.limits;
    const { inputTokens, outputTokens, cost } = this.usage;
    const before = this.before.usage;
    const tokens = inputTokens + outputTokens - before.inputTokens - before.outputTokens;
    if (maxTokens !== undefined && tokens >= maxTokens) {
      throw limitReached('max-tokens', plural(maxTokens, 'token'));
    }
    if (maxCost === undefined) return;
    if (cost === null) {
      throw new ErrandError(
        'input',
        "--max-cost cannot be kept, as this model's price is unknown. Give it with --price.",
      );
    }
    if (cost - (before.cost ?? 0) >= maxCost) throw limitReached('max-cost', `$${maxCost} in cost`);
  }

  spend(usage: Usage): void {
    this.usage = addUsage(this.usage, usage);
  }
}
