import { basename, join } from 'node:path';
import { evaluate } from '../eval/evaluate.ts';
import { keepResults, keptIds, keptResults } from '../eval/keep-results.ts';
import type { Bench } from '../eval/ready-variant.ts';
import { USUAL_SIGNIFICANCE } from '../eval/statistics/verdict.ts';
import { loadSuite } from '../eval/suite/load-suite.ts';
import type { Evaluation } from '../eval/summarise.ts';
import type { Trial } from '../eval/trial.ts';
import { evaluationFolder } from '../eval/trial-log.ts';
import type { RunOptions } from '../runtime/options.ts';
import type { Resources } from '../runtime/resources.ts';
import { variantsOf } from '../runtime/variant.ts';
import { Refusal, refusalOf } from './refusal.ts';

export interface EvaluationView {
  id: string;
  suite: string;
  variants: string[];
  status: 'running' | 'finished' | 'stopped' | 'failed';
  /** An ISO 8601 time: its start, or its end once it has finished. */
  time: string;
  total: number;
  trials: Trial[];
  error?: string;
  result?: Omit<Evaluation, 'results'>;
}

interface Asked {
  suite: string;
  compare: string[];
  repeats?: number | undefined;
  cache: boolean;
}

/** The evaluation that this server runs, one at a time, and those that have finished anywhere. */
export class Evaluations {
  private readonly resources: Resources;
  private readonly flags: RunOptions;
  private readonly home: string;
  private latest: { view: EvaluationView; stopper: AbortController; over: Promise<void> } | undefined;

  constructor(resources: Resources, { signal: _signal, url: _url, session: _session, ...flags }: RunOptions) {
    this.resources = resources;
    this.flags = flags;
    this.home = resources.environment.places.home;
  }

  async start({ suite: file, compare, repeats, cache }: Asked): Promise<EvaluationView> {
    const { resources, flags, home } = this;
    const { places } = resources.environment;
    const loaded = await loadSuite(file, {}, places.cwd);
    if (this.latest?.view.status === 'running') throw new Refusal(409, 'An evaluation is under way. Stop it, or wait.');
    const suite = { ...loaded, repeats: repeats ?? loaded.repeats };
    const variants = variantsOf(compare, places);
    const names = variants.map(({ name }) => name);
    const view: EvaluationView = {
      id: basename(evaluationFolder(home, suite, names)),
      suite: suite.name,
      variants: names,
      status: 'running',
      time: new Date().toISOString(),
      total: suite.tasks.length * suite.repeats * variants.length,
      trials: [],
    };
    const stopper = new AbortController();
    const { signal } = stopper;
    const replies = cache ? join(home, 'evals', 'replies') : undefined;
    const bench: Bench = { suite, resources, flags, signal, cache: replies, concurrency: undefined };
    const onTrial = (trial: Trial) => void view.trials.push(trial);
    const over = evaluate(bench, variants, {
      reuse: 'resume',
      significance: USUAL_SIGNIFICANCE,
      onTrial,
      onKept: onTrial,
    })
      .then((evaluated) => {
        keepResults(home, evaluated);
        this.latest = undefined;
      })
      .catch((error) => {
        view.status = signal.aborted ? 'stopped' : 'failed';
        if (!signal.aborted) view.error = refusalOf(error).message;
      });
    this.latest = { view, stopper, over };
    return view;
  }

  find(id: string): EvaluationView | undefined {
    if (this.latest?.view.id === id) return this.latest.view;
    const kept = keptResults(this.home, id);
    if (!kept) return undefined;
    const { results: trials, ...result } = kept.evaluation;
    const variants = result.variants.map(({ name }) => name);
    return {
      id,
      suite: result.suite,
      variants,
      status: 'finished',
      time: kept.time,
      total: trials.length,
      trials,
      result,
    };
  }

  /** Newest first. */
  list(): EvaluationView[] {
    const ids = new Set([...keptIds(this.home), ...(this.latest ? [this.latest.view.id] : [])]);
    return [...ids].flatMap((id) => this.find(id) ?? []).sort((a, b) => b.time.localeCompare(a.time));
  }

  async stop(id: string): Promise<void> {
    if (this.latest?.view.id === id) await this.close();
  }

  async close(): Promise<void> {
    this.latest?.stopper.abort();
    await this.latest?.over;
  }
}
