import { roleBinder } from '../agent/bind-role.ts';
import { done, fail } from '../agent/ending-actions.ts';
import { EvidenceRecord } from '../agent/evidence-record.ts';
import type { Extension } from '../agent/extension.ts';
import { History } from '../agent/history.ts';
import { Meter } from '../agent/meter.ts';
import { Operator } from '../agent/operator.ts';
import { Plan } from '../agent/plan.ts';
import { ProgressGuard } from '../agent/progress-guard.ts';
import type { ModelAccess, RunContext } from '../agent/run-context.ts';
import { type Outcome, RunOver } from '../agent/run-over.ts';
import { storedSettings } from '../config/stored-settings.ts';
import type { Ending } from '../core/action.ts';
import { ErrandError, errorText } from '../core/errors.ts';
import type { Emit, RunEvent, RunResult } from '../core/events.ts';
import { addUsage, NO_USAGE } from '../core/model.ts';
import type { Surface } from '../core/surface.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { journalWriter, runFolder } from '../runs/journal.ts';
import { requestKeeper } from '../runs/requests.ts';
import { rewriteRun } from '../runs/rewrite-run.ts';
import { makeExtensions } from './make-extensions.ts';
import { SCRIPT_MODEL } from './options.ts';
import type { Resources, Setup } from './resources.ts';
import { startsWhereLeft } from './start-address.ts';
import { STRATEGIES } from './strategies.ts';

export interface Job {
  id: string;
  task: string;
  setup: Setup;
  prompts: Prompts;
  surface: Surface;
  inbox: string[];
  /** The events of the run that this one goes on from. Plan, notes and rows start from them. */
  past?: readonly RunEvent[];
  signal: AbortSignal;
  onEvent(event: RunEvent): void;
  /** The name of a model that is not to be opened, as a fallback will stand in for it. */
  absentModel?: string;
  /** The work that takes the run over after this outcome, if any does. */
  successor?(outcome: Outcome, run: RunContext): (() => Promise<RunResult>) | undefined;
  /** For such work: the meter of the run, which is already under way. */
  meter?: Meter;
}

function outcomeOf(error: unknown, signal: AbortSignal): Outcome {
  const reason = signal.aborted ? signal.reason : error;
  if (reason instanceof RunOver) return reason.outcome;
  if (signal.aborted) return { status: 'stopped', cause: 'interrupted', answer: 'The run was interrupted.' };
  const kind = error instanceof ErrandError ? error.kind : 'internal';
  return { status: 'failed', cause: 'error', error: kind, answer: errorText(error) };
}

/** One run on an open surface. Once it has started, every way that it can end is a result, in the journal too. */
export async function runTask(resources: Resources, job: Job): Promise<RunResult> {
  const { id, setup, prompts, surface, inbox, past = [] } = job;
  const { settings, options, customParts } = setup;
  const { home } = resources.environment.places;
  const timeLimit = new AbortController();
  const signal = AbortSignal.any([job.signal, timeLimit.signal]);
  const meter = job.meter ?? new Meter(settings);
  const spent = past.flatMap((event) => (event.type === 'replied' ? event.usage : []));
  if (!job.meter) meter.goOnFrom(past.at(-1)?.step ?? 0, spent.reduce(addUsage, NO_USAGE));
  const write = journalWriter(home, id);
  const emit: Emit = (body) => {
    const event = { ...operator.scrub(body), at: Date.now(), step: meter.steps };
    write(event);
    job.onEvent(event);
  };
  const progress = new ProgressGuard();
  const record = new EvidenceRecord(meter, past);
  const extensions: Extension[] = [progress, record, { actions: [done, fail] }];
  const operator = new Operator({
    surface,
    extensions,
    prompts,
    without: settings.without,
    takesLabels: settings.guide,
    emit,
  });
  const course = options.hooks?.course;
  const modelFor = async (role: string) => {
    if (course?.scripted?.heal !== false) return resources.modelFor(setup, role);
    throw new ErrandError('input', 'The script makes a call that needs a model. Allow one with --heal.');
  };
  const access: ModelAccess = {
    prompts,
    meter,
    emit,
    signal,
    modelFor,
    censor: operator,
    keepRequest: requestKeeper(home, id),
  };

  const forRun = {
    id,
    past,
    folder: runFolder(home, id),
    scripted: Boolean(options.hooks?.course?.scripted),
    role: roleBinder(access),
    signal,
    shared: resources.shared.bind(resources),
    openSpareBrowser: () => resources.openSpareBrowser(setup),
    context: () => run,
  };
  const user = options.user ?? {};
  const named = { task: options.hooks?.isRelayed ? '' : job.task, firstScreen: startsWhereLeft(setup) };
  const rewriteJournal = (change: (text: string) => string) => rewriteRun(home, id, change);
  const host = {
    ...resources.environment,
    settings,
    customParts,
    surface,
    prompts,
    user,
    named,
    rewriteJournal,
    run: forRun,
  };
  const made = await makeExtensions(host, options.hooks?.extensions);
  extensions.push(...made);
  const task = operator.redact(job.task);
  const now = () => options.clock ?? new Date();
  const history = new History(prompts, emit);
  const state = { progress, history, plan: new Plan(emit, past), inbox };
  const run: RunContext = { ...access, ...state, task, options: settings, surface, operator, extensions, now };
  const agent = await STRATEGIES[settings.strategy](setup);
  const strategy = course?.conduct(agent, { ...host, withoutByHand: setup.withoutByHand }) ?? agent;

  if (!job.meter) {
    const model = course?.scripted ? SCRIPT_MODEL : (job.absentModel ?? (await access.modelFor('agent')).name);
    const opening = { run: id, task, model, promptVersion: prompts.version() };
    emit({ type: past.length > 0 ? 'resumed' : 'started', ...opening, ...operator.redact(storedSettings(settings)) });
  }
  const stopClock = meter.startClock(timeLimit);
  const outcome: Outcome = await strategy(run, history).catch((error) => operator.redact(outcomeOf(error, signal)));
  stopClock();
  const successor = job.successor?.(outcome, run);
  // Nothing is to be learnt from half a run.
  if (successor) timeLimit.abort();

  const downloads = surface.downloads?.() ?? [];
  const { status, answer, seen, unsure: _unsure, ...rest }: Outcome & Pick<Ending, 'seen'> = outcome;
  const evidence = operator.redact(record.evidenceFor({ answer, data: rest.data, seen }, status === 'done', task));
  const result: RunResult = { run: id, status, answer, ...rest, evidence, steps: meter.steps, usage: meter.usage };
  if (downloads.length > 0) result.downloads = downloads;
  // The work is done by now, so a fault in keeping it is reported and the answer still returned.
  const report = (error: unknown) => resources.environment.reporter.notice(errorText(error));
  for (const extension of made) await (async () => extension.finish?.(result, history.steps))().catch(report);
  const later = await successor?.().catch(report);
  if (later) return later;
  const ended: RunEvent = {
    type: 'ended',
    result: Object.assign(result, operator.scrub(result), { usage: meter.usage }),
    at: Date.now(),
    step: meter.steps,
  };
  try {
    write(ended);
  } catch (error) {
    report(error);
  }
  const told = operator.disclose(result);
  job.onEvent({ ...ended, result: told });
  return told;
}
