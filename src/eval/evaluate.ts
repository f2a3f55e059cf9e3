import { ErrandError } from '../core/errors.ts';
import type { Variant } from '../runtime/variant.ts';
import { plural } from '../util/text.ts';
import { type Bench, enter, type ReadyVariant, warmUp } from './ready-variant.ts';
import type { PlannedTrial } from './run-trial.ts';
import { planTrials, runTrials } from './run-trials.ts';
import { withSuite } from './suite/stages.ts';
import { type Evaluation, summarise } from './summarise.ts';
import type { Trial } from './trial.ts';
import { evaluationFolder, type Reuse, TrialLog } from './trial-log.ts';

export interface Evaluated {
  evaluation: Evaluation;
  readyVariants: ReadyVariant[];
  /** Where its files are kept. */
  folder: string;
}

export interface EvaluateOptions {
  reuse: Reuse;
  /** Where to keep it, if not in the one folder of this suite and these variants. */
  folder?: string;
  /** The chance of calling equal variants different. */
  significance: number;
  onTrial(trial: Trial): void;
  /** Hears of each earlier result that stands. */
  onKept?(trial: Trial): void;
}

/** Runs every task of a suite with every variant, as far as earlier results do not stand. */
export async function evaluate(given: Bench, variants: Variant[], options: EvaluateOptions): Promise<Evaluated> {
  const bench = { ...given, compares: variants.length > 1 };
  const { suite, signal } = bench;
  const { reporter, places } = bench.resources.environment;
  const readyVariants: ReadyVariant[] = [];
  for (const variant of variants) readyVariants.push(await enter(bench, variant));
  const names = variants.map(({ name }) => name);
  const folder = options.folder ?? evaluationFolder(places.home, suite, names);
  const trialLog = new TrialLog(folder, options.reuse);
  if (options.reuse === 'failed' && trialLog.isEmpty) {
    throw new ErrandError('input', 'This suite has not been run with these variants yet. Leave out --rerun-failed.');
  }

  const planned = planTrials(suite.tasks, readyVariants, suite.repeats);
  const trials = new Map<PlannedTrial, Trial | undefined>(planned.map((pending) => [pending, trialLog.kept(pending)]));
  const left = planned.filter((pending) => !trials.get(pending));
  for (const trial of trials.values()) if (trial) options.onKept?.(trial);
  let done = planned.length - left.length;
  if (done > 0) reporter.notice(`Keeping ${plural(done, 'earlier result')}; --restart would not.`);
  if (left.length > 0) {
    for (const variant of readyVariants) await warmUp(bench, variant);
    await withSuite(suite, { signal, reporter }, (vars) => {
      trialLog.begin();
      reporter.progress(suite.name, done, planned.length);
      return runTrials(bench, left, vars, (trial, pending) => {
        trialLog.add(pending, trial);
        trials.set(pending, trial);
        options.onTrial(trial);
        reporter.progress(suite.name, ++done, planned.length);
      });
    });
  }
  trialLog.finish();
  const results = planned.flatMap((pending) => trials.get(pending) ?? []);
  return { evaluation: summarise(suite.name, readyVariants, results, options.significance), readyVariants, folder };
}
