import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { evaluate } from '../eval/evaluate.ts';
import { freshId, keepResults, keptFolder, keptIds } from '../eval/keep-results.ts';
import type { Bench } from '../eval/ready-variant.ts';
import { USUAL_SIGNIFICANCE } from '../eval/statistics/verdict.ts';
import type { Trial } from '../eval/trial.ts';
import { evaluationFolder, takeUnfinished } from '../eval/trial-log.ts';
import type { Resources } from '../runtime/resources.ts';
import type { Variant } from '../runtime/variant.ts';
import { takeLock } from '../util/take-lock.ts';
import { type Asked, type EvaluationView, keepRecord, keptView, lockPath } from './kept-evaluations.ts';
import { Refusal, refusalOf } from './refusal.ts';

const STOPPED_BY_USER = new DOMException('The evaluation was stopped.', 'AbortError');

export interface Plan extends Pick<Bench, 'suite' | 'flags'> {
  asked: Asked;
  variants: Variant[];
  /** The version of each saved variant among them. */
  versions: Record<string, string>;
}

/** The evaluation that this server runs, one at a time, and those that are kept. Each has a folder of its own. */
export class Evaluations {
  private readonly resources: Resources;
  private readonly home: string;
  private readonly cwd: string;
  private live: { view: EvaluationView; stopper: AbortController; over: Promise<void> } | undefined;

  constructor(resources: Resources) {
    const { places } = resources.environment;
    this.resources = resources;
    this.home = places.home;
    this.cwd = places.cwd;
  }

  /** Unless told to `restart`, it goes on with the same evaluation if that is unfinished, also from a terminal. */
  start(plan: Plan, restart: boolean): EvaluationView {
    const keyOf = (one?: Asked) => JSON.stringify([one?.suite, one?.compare, one?.model]);
    const last = restart ? undefined : this.list().find((view) => keyOf(view.asked) === keyOf(plan.asked));
    return this.run(plan, last?.result ? undefined : last?.id, !restart && !last);
  }

  resume(plan: Plan, id: string): EvaluationView {
    if (this.find(id)?.result) throw new Refusal(409, 'This has finished already.');
    return this.run(plan, id, false);
  }

  private run({ asked, suite, variants, versions, flags }: Plan, earlier: string | undefined, takesOver: boolean) {
    const { home, cwd, resources } = this;
    if (this.live) throw new Refusal(409, `"${this.live.view.suite}" is being run now. Stop it, or wait.`);
    const names = variants.map(({ name }) => name);
    const usual = evaluationFolder(home, suite, names);
    const id = earlier ?? freshId(basename(usual));
    const folder = keptFolder(home, id);
    mkdirSync(folder, { recursive: true });
    const release = takeLock(lockPath(home, id));
    if (!release) throw new Refusal(409, 'Another server is running this now.');
    const total = suite.tasks.length * suite.repeats * variants.length;
    const record = { cwd, asked, suite: suite.name, variants: names, total, time: new Date().toISOString(), versions };
    const { cwd: _cwd, ...shown } = record;
    const view: EvaluationView = { id, ...shown, status: 'running', trials: [] };
    const stopper = new AbortController();
    const { signal } = stopper;
    const cache = asked.cache ? join(home, 'evals', 'replies') : undefined;
    const bench: Bench = { suite, resources, flags, signal, cache, concurrency: undefined };
    const onTrial = (trial: Trial) => void view.trials.push(trial);
    const work = async () => {
      keepRecord(home, id, record);
      if (takesOver) takeUnfinished(usual, folder);
      const options = { folder, significance: USUAL_SIGNIFICANCE, onTrial, onKept: onTrial };
      keepResults(home, await evaluate(bench, variants, { ...options, reuse: 'resume' }));
    };
    const over = work()
      .catch((error) => {
        if (!signal.aborted) keepRecord(home, id, { ...record, status: 'failed', error: refusalOf(error).message });
        else if (signal.reason === STOPPED_BY_USER) keepRecord(home, id, { ...record, status: 'stopped' });
      })
      .catch((error) => resources.environment.reporter.notice(refusalOf(error).message))
      .finally(() => {
        release();
        this.live = undefined;
      });
    this.live = { view, stopper, over };
    return view;
  }

  find(id: string): EvaluationView | undefined {
    return this.live?.view.id === id ? this.live.view : keptView(this.home, id, this.cwd);
  }

  /** Newest first. */
  list(): EvaluationView[] {
    return keptIds(this.home)
      .flatMap((id) => this.find(id) ?? [])
      .sort((a, b) => b.time.localeCompare(a.time));
  }

  async stop(id: string): Promise<void> {
    if (this.live?.view.id === id) return this.close(STOPPED_BY_USER);
    if (this.find(id)?.status === 'running')
      throw new Refusal(409, 'Another server runs this, so only it can stop it.');
  }

  async close(reason?: unknown): Promise<void> {
    this.live?.stopper.abort(reason);
    await this.live?.over;
  }
}
