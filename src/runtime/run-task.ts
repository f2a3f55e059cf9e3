import type { StrategyOptions } from '../agent/extension.ts';
import { Meter } from '../agent/meter.ts';
import { type Outcome, RunOver } from '../agent/run-over.ts';
import type { Ending } from '../core/action.ts';
import { ErrandError, errorText } from '../core/errors.ts';
import type { EventBody, RunEvent, RunResult } from '../core/events.ts';
import { addUsage, NO_USAGE } from '../core/model.ts';
import { claimRun, journalWriter } from '../runs/journal.ts';
import { withdrawRating } from '../runs/outcomes.ts';
import { rewriteRun } from '../runs/rewrite-run.ts';
import { abortable } from '../util/abortable.ts';
import type { AssembleRun, Journal, RunCaller } from './assembly.ts';
import type { Resources } from './resources.ts';
import { type RunParts, SCRIPT_MODEL } from './run-request.ts';
import type { PreparedRun } from './start-run.ts';
import { storedSettings } from './stored-settings.ts';
import { STRATEGIES } from './strategies.ts';

function outcomeOf(error: unknown, signal: AbortSignal): Outcome {
  const reason = signal.aborted ? signal.reason : error;
  if (reason instanceof RunOver) return reason.outcome;
  if (signal.aborted) return { status: 'stopped', cause: 'interrupted', answer: 'The run was interrupted.' };
  const kind = error instanceof ErrandError ? error.kind : 'internal';
  return { status: 'failed', cause: 'error', error: kind, answer: errorText(error) };
}

/** Gives the work to the model: the chosen strategy, inside those that extensions put around it. */
export function runAgent(parts: RunParts): Promise<Ending> {
  const { run, settings, operator } = parts;
  operator.restrict(run.progress, settings.without);
  const chosen = async (options: StrategyOptions) =>
    (await STRATEGIES[settings.strategy](parts))(Object.assign(run, options));
  return run.extensions.reduceRight<typeof chosen>(
    (next, extension) => (options) => extension.strategy?.(options, next) ?? next(options),
    chosen,
  )({});
}

/** The work is done by now, so a fault in keeping it is reported and the answer still returned. */
async function finish(
  { run, operator, reporter }: RunParts,
  outcome: Outcome & Pick<Ending, 'seen'>,
): Promise<RunResult> {
  const { id, task, meter, history } = run;
  const { status, answer, seen, unsure: _unsure, ...rest } = outcome;
  const evidence = operator.redact(
    run.evidence.evidenceFor({ answer, data: rest.data, seen }, status === 'done', task),
  );
  const result: RunResult = { run: id, status, answer, ...rest, evidence, steps: meter.steps, usage: meter.usage };
  const downloads = operator.downloads();
  if (downloads.length > 0) result.downloads = downloads;
  for (const extension of run.extensions) {
    try {
      await extension.finish?.(result, history.steps);
    } catch (error) {
      reporter.notice(errorText(error));
    }
  }
  return result;
}

/** One run on an open surface. Once it has started, every way that it can end is a result, in the journal too. */
export async function runTask(resources: Resources, prepared: PreparedRun, assemble: AssembleRun): Promise<RunResult> {
  const { id, request, setup, prompts, fallback, inbox, onEvent } = prepared;
  const { places, reporter } = setup.environment;
  const { past = [], script } = request;
  // Only now that the address has loaded, so that a mistake in it does not wait for a download.
  const opening = script
    ? SCRIPT_MODEL
    : (fallback?.openFirst() ?? resources.modelFor(setup, 'agent').then(({ name }) => name));
  const model = await abortable(Promise.resolve(opening), prepared.signal);

  const meter = new Meter(setup.settings);
  const spent = past.flatMap((event) => (event.type === 'replied' ? event.usage : []));
  meter.goOnFrom(past.at(-1)?.step ?? 0, spent.reduce(addUsage, NO_USAGE));
  const write = journalWriter(places.home, id);
  const stamp = (body: EventBody): RunEvent => ({ ...body, at: Date.now(), step: meter.steps });
  const journal: Journal = {
    add(body) {
      const event = stamp(body);
      write(event);
      onEvent(event);
    },
    rewrite: (change) => rewriteRun(places.home, id, change),
  };
  const report = (error: unknown) => void reporter.notice(errorText(error));

  /** One model's work on the run, and then that of the fallback model if it takes over. */
  async function attempt(own: Pick<RunCaller, 'request' | 'setup' | 'prompts' | 'past'>, isFirst: boolean) {
    const timeLimit = new AbortController();
    const signal = AbortSignal.any([prepared.signal, timeLimit.signal]);
    const parts = await assemble({ ...own, id, inbox, journal, meter, signal });
    const { run, operator } = parts;
    if (isFirst) {
      const stored = operator.redact(storedSettings(setup.settings));
      const type = past.length > 0 ? 'resumed' : 'started';
      if (type === 'resumed') withdrawRating(places.home, id);
      run.emit({
        type,
        run: id,
        task: run.task,
        model,
        promptVersion: prompts.version(),
        promptLayers: prompts.describe(),
        ...stored,
      });
    }
    const standby = isFirst ? fallback : undefined;
    const agent = async () => {
      await standby?.beforeAgent(signal);
      return runAgent(parts);
    };
    const stopClock = meter.startClock(timeLimit);
    const outcome: Outcome = await (own.request.perform?.(parts, agent) ?? agent()).catch((error) =>
      operator.redact(outcomeOf(error, signal)),
    );
    stopClock();
    const change = standby?.switchFor(outcome, run);
    // Nothing is to be learnt from half a run.
    if (change) timeLimit.abort();
    return { run, change, result: await finish(parts, outcome) };
  }

  const release = request.past ? undefined : claimRun(places.home, id);
  try {
    const first = await attempt({ request, setup, prompts, past }, true);
    const takeOver = async () =>
      first.change && fallback && attempt(fallback.takeOver(first.change, id, request), false);
    const { run, result } = (await takeOver().catch(report)) ?? first;
    const stored = { ...run.redaction.scrub(result), usage: meter.usage };
    const ended = stamp({ type: 'ended', result: stored });
    try {
      write(ended);
    } catch (error) {
      report(error);
    }
    const told = run.redaction.disclose(stored);
    onEvent({ ...ended, type: 'ended', result: told });
    return told;
  } finally {
    release?.();
  }
}
