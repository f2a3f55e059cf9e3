import { existsSync } from 'node:fs';
import type { Errand } from '../errand.ts';
import { journalPath } from '../runs/journal.ts';
import { type RunSummary, summariseRun } from '../runs/list-runs.ts';
import type { RunOptions } from '../runtime/options.ts';
import { LiveRun, type Runner } from './live-run.ts';
import { Refusal } from './refusal.ts';
import type { RunState } from './schemas.ts';

const MAX_RUNS_AT_ONCE = 8;
/** A run that could not start has no journal, so only memory can say why. */
const ENDED_KEPT = 100;

/** The runs that this server started, and what can be known of all others. */
export class LiveRuns {
  private readonly runs = new Map<string, LiveRun>();
  private readonly errand: Errand;
  private readonly home: string;

  constructor(errand: Errand, home: string) {
    this.errand = errand;
    this.home = home;
  }

  get underWay(): LiveRun[] {
    return [...this.runs.values()].filter(({ state }) => state.phase !== 'ended');
  }

  start(task: string, options: RunOptions, runner: Runner = this.errand): LiveRun {
    if (this.underWay.length >= MAX_RUNS_AT_ONCE) {
      throw new Refusal(429, `${MAX_RUNS_AT_ONCE} runs are under way, which is the limit. Stop one, or wait.`);
    }
    return this.adopt(task, options, runner);
  }

  /** Starts a run that another limit holds, such as a batch's row. */
  adopt(task: string, options: RunOptions, runner: Runner): LiveRun {
    const ended = [...this.runs.values()].filter(({ state }) => state.phase === 'ended');
    for (const { id } of ended.slice(0, -ENDED_KEPT)) this.runs.delete(id);
    const run = new LiveRun(runner, task, options);
    this.runs.set(run.id, run);
    return run;
  }

  /** Goes on with a run that did not finish, whichever process began it. */
  resume(id: string, options: RunOptions & { message?: string | undefined }): LiveRun {
    const { task, phase } = this.stateOf(id);
    if (phase !== 'ended') throw new Refusal(409, 'This run is still under way.');
    if (this.summaryOf(id)?.status === 'done') throw new Refusal(409, 'This run is done.');
    return this.start(task, options, { start: (_task, all) => this.errand.resume(id, all) });
  }

  own(id: string): LiveRun | undefined {
    return this.runs.get(id);
  }

  controlled(id: string): LiveRun {
    const run = this.own(id);
    if (run) return run;
    const elsewhere = this.stateOf(id).phase === 'elsewhere';
    throw new Refusal(
      409,
      elsewhere ? 'Another process started this run, so only it can steer it.' : 'This run has ended.',
    );
  }

  summaryOf(id: string): RunSummary | undefined {
    return existsSync(journalPath(this.home, id)) ? summariseRun(this.home, id) : undefined;
  }

  stateOf(id: string): RunState {
    const own = this.own(id)?.state;
    if (own && (own.phase !== 'ended' || own.error)) return own;
    const summary = this.summaryOf(id);
    if (!summary) throw new Refusal(404, `There is no run "${id}".`);
    const { task, status } = summary;
    if (status === 'crashed') return { task, phase: 'ended', error: 'Its process ended before the run did.' };
    return { task, phase: status === 'running' && !own ? 'elsewhere' : 'ended', unheard: own?.unheard };
  }
}
