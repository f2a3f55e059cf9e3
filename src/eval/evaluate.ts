import type { Variant } from '../config/variant.ts';
import { ErrandError } from '../core/errors.ts';
import { plural } from '../core/text.ts';
import { type Bench, type Contender, enter, warmUp } from './contender.ts';
import { evaluationFolder, Ledger, type Reuse } from './ledger.ts';
import { planJobs, runJobs } from './run-jobs.ts';
import type { Job } from './run-trial.ts';
import { withSuite } from './suite/stages.ts';
import { type Evaluation, summarise } from './summarise.ts';
import type { Trial } from './trial.ts';

export interface Evaluated {
  evaluation: Evaluation;
  contenders: Contender[];
  /** Where its files are kept. */
  folder: string;
}

export interface EvaluateOptions {
  reuse: Reuse;
  /** The chance of calling equal variants different. */
  significance: number;
  onTrial(trial: Trial): void;
  /** Hears of each earlier result that stands. */
  onKept?(trial: Trial): void;
}

/** Runs every task of a suite with every variant, as far as earlier results do not stand. */
export async function evaluate(given: Bench, variants: Variant[], options: EvaluateOptions): Promise<Evaluated> {
  // A variant must not learn from the very tasks that it is compared on.
  const bench = variants.length > 1 ? { ...given, flags: { freezeMemory: true, ...given.flags } } : given;
  const { suite, signal } = bench;
  const { reporter, places } = bench.resources.around;
  const contenders: Contender[] = [];
  for (const variant of variants) contenders.push(await enter(bench, variant));
  const names = variants.map(({ name }) => name);
  const folder = evaluationFolder(places.home, suite, names);
  const ledger = new Ledger(folder, options.reuse);
  if (options.reuse === 'failed' && ledger.isEmpty) {
    throw new ErrandError('input', 'This suite has not been run with these variants yet. Leave out --rerun-failed.');
  }

  const jobs = planJobs(suite.tasks, contenders, suite.repeats);
  const trials = new Map<Job, Trial | undefined>(jobs.map((job) => [job, ledger.kept(job)]));
  const left = jobs.filter((job) => !trials.get(job));
  for (const trial of trials.values()) if (trial) options.onKept?.(trial);
  let done = jobs.length - left.length;
  if (done > 0) reporter.notice(`Keeping ${plural(done, 'earlier result')}; --restart would not.`);
  if (left.length > 0) {
    for (const contender of contenders) await warmUp(bench, contender);
    await withSuite(suite, { signal, reporter }, (vars) => {
      ledger.begin();
      reporter.progress(suite.name, done, jobs.length);
      return runJobs(bench, left, vars, (trial, job) => {
        ledger.add(job, trial);
        trials.set(job, trial);
        options.onTrial(trial);
        reporter.progress(suite.name, ++done, jobs.length);
      });
    });
  }
  ledger.finish();
  const results = jobs.flatMap((job) => trials.get(job) ?? []);
  return { evaluation: summarise(suite.name, contenders, results, options.significance), contenders, folder };
}
