import { adviceEvent } from '../agent/run-context.ts';
import type { Outcome } from '../agent/run-over.ts';
import { ErrandError, errorText } from '../core/errors.ts';
import type { EventOf, RunEvent } from '../core/events.ts';
import { escapeTags, message } from '../core/message.ts';
import type { HostedRun } from '../extensions/common/extension-host.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { readJournal } from '../runs/journal.ts';
import { abortable } from '../util/abortable.ts';
import { shorten } from '../util/text.ts';
import { fallbackSetup } from './fallback-setup.ts';
import { openPrompts } from './open-prompts.ts';
import type { Resources, Setup } from './resources.ts';
import { restoreHistory } from './restore-history.ts';
import type { Perform, RunRequest } from './run-request.ts';

const MAX_REASON_CHARACTERS = 600;

type Switch = Pick<EventOf<'switched'>, 'why' | 'reason'>;

/**
 * A second model that stands by for one run. It takes over as a resumed run would, from the journal and with prompts
 * and extensions of its own, but on the same surface and under the same limits.
 */
export class Fallback {
  private readonly resources: Resources;
  private readonly first: Setup;
  private readonly second: { setup: Setup; prompts: Prompts };
  private readonly names: { from: string; to: string };
  /** Why the first model is not to be asked at all. */
  private absence: Switch | undefined;
  /** Until then a script is playing, and its faults are its own. */
  private agentHasBegun = false;

  /** Refuses a fault in the fallback's settings or prompts, before the run starts. */
  static async prepare(
    resources: Resources,
    first: Setup,
    past: readonly RunEvent[] = [],
  ): Promise<Fallback | undefined> {
    const { fallbackModel } = first.settings;
    if (!fallbackModel || fallbackModel === 'none') return undefined;
    const setup = fallbackSetup(resources, first, fallbackModel);
    await resources.checkPrices(setup);
    return new Fallback(resources, first, { setup, prompts: await openPrompts(resources, setup) }, past);
  }

  private constructor(resources: Resources, first: Setup, second: Fallback['second'], past: readonly RunEvent[]) {
    this.resources = resources;
    this.first = first;
    this.second = second;
    this.names = { from: first.settings.modelFor.agent ?? first.settings.model, to: second.setup.settings.model };
    const { from, to } = this.names;
    const last = past.findLast((event) => event.type === 'switched');
    if (last?.from === from && last.to === to) this.absence = { why: 'resumed', reason: 'It had the run before.' };
  }

  /** Opens the first model, or notes that it cannot be opened. Resolves to its name. */
  async openFirst(): Promise<string> {
    try {
      if (!this.absence) return (await this.resources.modelFor(this.first, 'agent')).name;
    } catch (error) {
      this.absence = { why: 'error', reason: errorText(error) };
    }
    return this.names.from;
  }

  /** Throws if the first model is not there to begin. */
  async beforeAgent(signal: AbortSignal): Promise<void> {
    this.agentHasBegun = true;
    await abortable(this.openFirst(), signal);
    if (this.absence) throw new ErrandError('model', this.absence.reason);
  }

  /** Why the fallback takes over after this outcome, if it does. */
  switchFor({ cause, error, unsure, answer: reason }: Outcome, run: HostedRun): Switch | undefined {
    if (!this.agentHasBegun || run.signal.aborted || run.meter.stepsLeft <= 0) return undefined;
    if (this.absence) return this.absence;
    if (unsure || cause === 'stuck') return { why: unsure ? 'unsure' : 'stuck', reason };
    // A refused key and a server that is down are set-up faults, known for the model's by the unanswered question.
    const isUnanswered = () => this.journal(run.id).findLast(({ type }) => type !== 'waiting')?.type === 'asked';
    const isModels = cause === 'error' && (error === 'model' || isUnanswered());
    return isModels ? { why: 'error', reason } : undefined;
  }

  /** The rest of the run, as the fallback model is to do it. */
  takeOver({ why, reason }: Switch, id: string, { task, options, extensions }: RunRequest) {
    const past = this.journal(id);
    const perform: Perform = async ({ run }, agent) => {
      run.emit({ type: 'switched', ...this.names, why, reason: run.operator.redact(reason) });
      if (why !== 'resumed' && past.some(({ type }) => type === 'calling' || type === 'called')) {
        const told = why === 'error' ? '' : escapeTags(shorten(reason, MAX_REASON_CHARACTERS));
        run.emit(adviceEvent(run, message('resume/switched', { reason: told })));
      }
      restoreHistory(this.retold(this.journal(id), run), run);
      await abortable(run.modelFor('agent'), run.signal);
      return agent();
    };
    return { ...this.second, past, request: { task, options, extensions, perform } };
  }

  private journal(id: string): RunEvent[] {
    return readJournal(this.resources.environment.places.home, id);
  }

  /** The journal less what suits only the first model: its summaries, and calls written with a guide's labels. */
  private retold(events: RunEvent[], { plan }: HostedRun): RunEvent[] {
    const { guide, strategy } = this.first.settings;
    const switched = events.findIndex(({ type }) => type === 'switched');
    return events.filter(({ type }, index) => {
      if (index > switched) return true;
      return type === 'folded' ? plan.inUse : type !== 'decided' || !guide || strategy === 'code';
    });
  }
}
