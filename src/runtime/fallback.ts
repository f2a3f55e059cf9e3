import type { RunContext } from '../agent/run-context.ts';
import type { Outcome } from '../agent/run-over.ts';
import type { Strategy } from '../agent/strategies/strategy.ts';
import { ErrandError, errorText } from '../core/errors.ts';
import type { EventOf, RunEvent } from '../core/events.ts';
import { escapeTags, message } from '../core/message.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { readJournal } from '../runs/journal.ts';
import { abortable } from '../util/abortable.ts';
import { shorten } from '../util/text.ts';
import { fallbackSetup } from './fallback-setup.ts';
import { openPrompts } from './open-prompts.ts';
import type { Course } from './options.ts';
import type { Resources, Setup } from './resources.ts';
import { restoreHistory } from './restore-history.ts';
import { type Job, runTask } from './run-task.ts';

const MAX_REASON_CHARACTERS = 600;

type Switch = Pick<EventOf<'switched'>, 'why' | 'reason'>;

const withCourse = (setup: Setup, course: Course): Setup => ({
  ...setup,
  options: { ...setup.options, hooks: { ...setup.options.hooks, course } },
});

/**
 * A second model that stands by for one run. It takes over as a resumed run would, from the journal and with prompts
 * and extensions of its own, but on the same surface and under the same limits.
 */
export class Fallback {
  private readonly resources: Resources;
  private readonly first: Setup;
  private readonly second: Setup;
  private readonly prompts: Prompts;
  private readonly names: { from: string; to: string };
  /** Why the first model is not to be asked at all. */
  private absence: Switch | undefined;
  /** Until then a script is playing, and its faults are its own. */
  private agentHasBegun = false;

  /** Refuses a fault in the fallback's settings or prompts, before the run starts. */
  static async prepare(resources: Resources, setup: Setup): Promise<Fallback | undefined> {
    const { fallbackModel } = setup.settings;
    if (!fallbackModel || fallbackModel === 'none' || setup.options.hooks?.course?.scripted?.heal === false)
      return undefined;
    const second = fallbackSetup(resources, setup, fallbackModel);
    return new Fallback(resources, setup, second, await openPrompts(resources, second));
  }

  private constructor(resources: Resources, first: Setup, second: Setup, prompts: Prompts) {
    this.resources = resources;
    this.first = first;
    this.second = second;
    this.prompts = prompts;
    this.names = { from: first.settings.modelFor.agent ?? first.settings.model, to: second.settings.model };
    const { from, to } = this.names;
    const last = first.options.hooks?.course?.past?.findLast((event) => event.type === 'switched');
    if (last?.from === from && last.to === to) this.absence = { why: 'resumed', reason: 'It had the run before.' };
  }

  /** Opens the first model, or notes that it cannot be opened. */
  async openFirst(): Promise<void> {
    if (this.absence) return;
    await this.resources.modelFor(this.first, 'agent').catch((error) => {
      this.absence = { why: 'error', reason: errorText(error) };
    });
  }

  /** The first model's job, with this fallback behind it. */
  behind(job: Job): Job {
    const { course } = this.first.options.hooks ?? {};
    const unlessAbsent =
      (agent: Strategy): Strategy =>
      async (run, history) => {
        this.agentHasBegun = true;
        await abortable(this.openFirst(), run.signal);
        if (this.absence) throw new ErrandError('model', this.absence.reason);
        return agent(run, history);
      };
    const conduct: Course['conduct'] = (agent, host) =>
      course?.conduct(unlessAbsent(agent), host) ?? unlessAbsent(agent);
    return {
      ...job,
      setup: withCourse(this.first, { ...course, conduct }),
      ...(this.absence && { absentModel: this.names.from }),
      successor: (outcome, run) => {
        const change = this.switchFor(outcome, run, job);
        return change && (() => runTask(this.resources, this.nextJob(job, change, run)));
      },
    };
  }

  private journal({ id }: Job): RunEvent[] {
    return readJournal(this.resources.environment.places.home, id);
  }

  private switchFor({ cause, error, unsure, answer: reason }: Outcome, run: RunContext, job: Job): Switch | undefined {
    if (!this.agentHasBegun || run.signal.aborted || run.meter.stepsLeft <= 0) return undefined;
    if (this.absence) return this.absence;
    if (unsure || cause === 'stuck') return { why: unsure ? 'unsure' : 'stuck', reason };
    // A refused key and a server that is down are set-up faults, known for the model's by the unanswered question.
    const isModels = cause === 'error' && (error === 'model' || this.journal(job).at(-1)?.type === 'asked');
    return isModels ? { why: 'error', reason } : undefined;
  }

  private nextJob(job: Job, { why, reason }: Switch, { meter }: RunContext): Job {
    const past = this.journal(job);
    const conduct: Course['conduct'] = (agent) => async (run, history) => {
      run.emit({ type: 'switched', ...this.names, why, reason: run.operator.redact(reason) });
      if (why !== 'resumed' && past.some(({ type }) => type === 'calling' || type === 'called')) {
        const told = why === 'error' ? '' : escapeTags(shorten(reason, MAX_REASON_CHARACTERS));
        const advice = message('resume/switched', { reason: told });
        run.emit({ type: 'advised', code: advice.prompt, text: run.prompts.render(advice) });
      }
      restoreHistory(this.retold(this.journal(job), run), run);
      await abortable(run.modelFor('agent'), run.signal);
      return agent(run, history);
    };
    return { ...job, setup: withCourse(this.second, { past, conduct }), prompts: this.prompts, past, meter };
  }

  /** The journal less what suits only the first model: its summaries, and calls written with a guide's labels. */
  private retold(events: RunEvent[], { plan }: RunContext): RunEvent[] {
    const { guide, strategy } = this.first.settings;
    const switched = events.findIndex(({ type }) => type === 'switched');
    return events.filter(({ type }, index) => {
      if (index > switched) return true;
      return type === 'folded' ? plan.inUse : type !== 'decided' || !guide || strategy === 'code';
    });
  }
}
