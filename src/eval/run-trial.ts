import { join } from 'node:path';
import { RunOver } from '../agent/run-over.ts';
import { ErrandError, errorText } from '../core/errors.ts';
import type { RunResult } from '../core/events.ts';
import { NO_USAGE } from '../core/model.ts';
import { fill } from '../core/placeholders.ts';
import type { ExtensionDefinition } from '../extensions/common/extension-host.ts';
import { reviewExperience } from '../extensions/memory/review-experience.ts';
import { runFolder } from '../runs/journal.ts';
import { addOutcome } from '../runs/outcomes.ts';
import { openPrompts } from '../runtime/open-prompts.ts';
import type { RunOptions } from '../runtime/options.ts';
import { rolesOutsideRuns } from '../runtime/roles-outside-runs.ts';
import type { RunRequest } from '../runtime/run-request.ts';
import { Workspace } from '../runtime/workspace.ts';
import { scriptRequest } from '../scripts/script-run.ts';
import { abortable } from '../util/abortable.ts';
import { writeAtomically } from '../util/files.ts';
import { judge } from './judge.ts';
import { readSteps } from './read-steps.ts';
import { type Bench, optionsFor, type ReadyVariant } from './ready-variant.ts';
import { ReplyCache } from './reply-cache.ts';
import { runChecks } from './run-checks.ts';
import type { Task } from './suite/load-suite.ts';
import type { TaskContext, Variables } from './suite/schema.ts';
import { betweenStages, runStage } from './suite/stages.ts';
import type { Trial } from './trial.ts';
import { within } from './within.ts';

const MAX_EVIDENCE = 20;
const SCREENSHOT_MS = 10_000;
/** An agent may start on a page that is still loading, but `prepare` needs its scripts. */
const PAGE_LOADED = `document.readyState === 'complete' || new Promise((done) => addEventListener('load', () => done(true)))`;
const ERRORS = { model: 'outage', input: 'setup', setup: 'setup', surface: 'crash', internal: 'crash' } as const;

export interface PlannedTrial {
  task: Task;
  variant: ReadyVariant;
  repeat: number;
}

/** `--url` stands in for the suite's address, against which a task's own is resolved. */
function startAddress({ suite, flags }: Bench, { task, variant }: PlannedTrial, vars: Variables): string | undefined {
  const base = flags.url ?? (suite.url ? fill(suite.url, vars) : variant.setup.settings.url);
  const own = task.url && fill(task.url, vars);
  return own && base && URL.canParse(own, base) ? new URL(own, base).href : (own ?? base);
}

/** One trial under way. `trial` is filled in as things are learnt, so a crash keeps what came before it. */
class Attempt {
  readonly trial: Trial;
  readonly cache: ReplyCache;
  private readonly bench: Bench;
  private readonly pending: PlannedTrial;
  private readonly vars: Variables;

  constructor(bench: Bench, pending: PlannedTrial, vars: Variables) {
    const { task, variant, repeat } = pending;
    this.bench = bench;
    this.pending = pending;
    this.vars = vars;
    this.cache = new ReplyCache(bench.cache, repeat);
    const nothing = { checks: [], steps: 0, usage: NO_USAGE, seconds: 0, spent: NO_USAGE, cachedReplies: 0 };
    this.trial = { task: task.name, variant: variant.name, repeat, outcome: 'error', ...nothing };
  }

  async play(): Promise<void> {
    const { bench, pending, trial } = this;
    const options = {
      ...optionsFor(bench, pending.variant, pending.task),
      url: startAddress(bench, pending, this.vars),
    };
    const { script, set = {} } = pending.task;
    const values = Object.fromEntries(
      Object.entries(set).map(([name, value]) => [name, fill(String(value), this.vars)]),
    );
    const scripted = script && scriptRequest(script, { values }, options);
    const workspace = await Workspace.open(bench.resources, scripted?.options ?? options);
    try {
      const result = await this.run(workspace, scripted);
      bench.signal.throwIfAborted();
      if (result.error) Object.assign(trial, { error: ERRORS[result.error], reason: result.answer });
      else await this.score(workspace, result);
    } finally {
      if (trial.outcome !== 'passed' && !bench.signal.aborted) await this.photograph(workspace);
      await workspace.close();
    }
  }

  private call<Result>(what: string, workspace: Workspace, hook: (context: TaskContext) => Result) {
    const { bench, pending, vars } = this;
    return within(bench.suite.timeout, what, bench.signal, (signal) =>
      hook({ workspace, vars, repeat: pending.repeat, signal }),
    );
  }

  private hooks(extensions?: ExtensionDefinition[]): RunOptions['hooks'] {
    return { extensions, wrapModel: (...args) => this.cache.wrap(...args) };
  }

  private async run(workspace: Workspace, scripted?: RunRequest): Promise<RunResult> {
    const { task } = this.pending;
    if (task.prepare && this.pending.variant.setup.settings.surface === 'browser') {
      await this.call('Loading the page', workspace, () => workspace.evaluate(PAGE_LOADED));
    }
    const prepared = task.prepare && (await this.call('prepare()', workspace, task.prepare));
    const text = typeof prepared === 'string' ? prepared : fill(task.task ?? '', this.vars);
    const began = performance.now();
    const options: RunOptions = {
      hooks: this.hooks([this.watcher(workspace)]),
      onEvent: (event) => event.type === 'recorded' && this.keepEvidence(event),
    };
    const result = await workspace.launch({ task: text, ...scripted, options }, false).result;
    const { run, status, answer, steps, usage } = result;
    const seconds = (performance.now() - began + this.cache.savedMs) / 1000;
    Object.assign(this.trial, { run, status, answer, steps, usage, seconds });
    return result;
  }

  private watcher(workspace: Workspace): ExtensionDefinition {
    const { over } = this.pending.task;
    return {
      create: ({ operator }) => ({
        stepped: async () => {
          if (over && (await this.call('over()', workspace, over))) throw new RunOver({ status: 'done', answer: '' });
        },
        finish: () => this.keepEvidence(operator.takeFaults()),
      }),
    };
  }

  private keepEvidence({ consoleErrors = [], failedRequests = [] }: Partial<Trial> = {}): void {
    const { trial } = this;
    trial.consoleErrors = [...(trial.consoleErrors ?? []), ...consoleErrors].slice(-MAX_EVIDENCE);
    trial.failedRequests = [...(trial.failedRequests ?? []), ...failedRequests].slice(-MAX_EVIDENCE);
  }

  private async score(workspace: Workspace, result: RunResult): Promise<void> {
    const { bench, pending, trial } = this;
    const { screen, text } = await workspace.observe(bench.signal);
    trial.checks = await this.call('A check', workspace, (context) =>
      runChecks(pending.task, screen, { ...context, result }),
    );
    const criterion = pending.task.expect?.judge;
    if (criterion && trial.checks.every(({ passed }) => passed)) {
      // No variant applies, so that all face the same judge.
      const setup = bench.resources.configure({ ...optionsFor(bench), hooks: this.hooks() });
      const role = rolesOutsideRuns(bench.resources, setup, await openPrompts(bench.resources, setup));
      const record = readSteps(bench.resources.environment.places.home, result.run);
      trial.checks.push(await judge(role, fill(criterion, this.vars), record, { answer: result.answer, screen: text }));
    }
    const failed = trial.checks.filter(({ passed }) => !passed);
    trial.outcome = failed.length > 0 ? 'failed' : 'passed';
    if (failed.length > 0) trial.reason = failed.map(({ detail }) => detail).join('; ');
    // A suite may expect a run to fail, and that is no example to follow.
    reviewExperience(
      bench.resources.environment.places.home,
      result.run,
      failed.length === 0 && result.status === 'done',
    );
  }

  private async photograph(workspace: Workspace): Promise<void> {
    const { run } = this.trial;
    if (!run) return;
    const picture = await abortable(workspace.screenshot(), AbortSignal.timeout(SCREENSHOT_MS)).catch(() => undefined);
    if (!picture) return;
    this.trial.screenshot = join(runFolder(this.bench.resources.environment.places.home, run), 'final.png');
    writeAtomically(this.trial.screenshot, picture, 0o600);
  }
}

/** Runs a task in a fresh context and checks it. Every fault is a result; only an interrupt rejects. */
export async function runTrial(bench: Bench, pending: PlannedTrial, suiteVars: Variables): Promise<Trial> {
  const { suite, signal, resources } = bench;
  const vars = { ...suiteVars, repeat: String(pending.repeat) };
  const attempt = new Attempt(bench, pending, vars);
  const { trial, cache } = attempt;
  try {
    await runStage(suite, suite.reset, 'The reset', { vars, signal });
    await betweenStages(suite, pending.task, { vars, signal, reporter: resources.environment.reporter }, () =>
      attempt.play(),
    );
  } catch (error) {
    signal.throwIfAborted();
    const kind = ERRORS[error instanceof ErrandError ? error.kind : 'internal'];
    if (trial.outcome === 'error') Object.assign(trial, { error: kind, reason: errorText(error) });
  }
  Object.assign(trial, { spent: cache.spent, cachedReplies: cache.hits });
  const evaluation = { passed: trial.outcome === 'passed', cost: trial.spent.cost };
  if (trial.run) addOutcome(resources.environment.places.home, trial.run, { evaluation });
  return trial;
}
