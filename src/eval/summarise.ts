import { percent, range } from '../core/figures.ts';
import { addUsage, NO_USAGE, type Usage } from '../core/model.ts';
import { groupBy } from '../util/group-by.ts';
import { plural } from '../util/text.ts';
import type { ReadyVariant } from './ready-variant.ts';
import { mean, sum, wilsonInterval } from './statistics/estimates.ts';
import { pairTrials } from './statistics/pair-trials.ts';
import { decide, type Verdict } from './statistics/verdict.ts';
import { type Trial, tokensOf } from './trial.ts';

export const VERSION = 1;

export interface VariantSummary {
  name: string;
  /** The share of all its runs that passed. A run that met an error did not. */
  success: number;
  /** The 95% interval of `success`. */
  interval: [number, number];
  passed: number;
  failed: number;
  errors: number;
  /** These four are means for a run that met no error, as if nothing had been cached. */
  steps: number;
  tokens: number;
  cost: number | null;
  seconds: number;
  /** What all its runs really used. */
  spent: Usage;
  cachedReplies: number;
  model: string;
  strategy: string;
  promptVersion: string;
}

export interface Evaluation extends Verdict {
  version: number;
  suite: string;
  tasks: number;
  repeats: number;
  variants: VariantSummary[];
  /** What a reader must know to weigh the figures. */
  caveats: string[];
  results: Trial[];
}

const totalOf = (usages: Usage[]): Usage => usages.reduce(addUsage, NO_USAGE);

function summariseVariant({ name, setup, prompts }: ReadyVariant, all: readonly Trial[]): VariantSummary {
  const trials = all.filter(({ variant }) => variant === name);
  const scored = trials.filter(({ outcome }) => outcome !== 'error');
  const passed = trials.filter(({ outcome }) => outcome === 'passed').length;
  const shares = [...groupBy(trials, ({ task }) => task).values()].map((repeats) =>
    mean(repeats.map(({ outcome }) => Number(outcome === 'passed'))),
  );
  const { cost } = totalOf(scored.map(({ usage }) => usage));
  return {
    name,
    success: passed / trials.length,
    interval: wilsonInterval(shares),
    passed,
    failed: scored.length - passed,
    errors: trials.length - scored.length,
    steps: mean(scored.map(({ steps }) => steps)),
    tokens: mean(scored.map(({ usage }) => tokensOf(usage))),
    cost: cost && cost / scored.length,
    seconds: mean(scored.map(({ seconds }) => seconds)),
    spent: totalOf(trials.map(({ spent }) => spent)),
    cachedReplies: sum(trials.map(({ cachedReplies }) => cachedReplies)),
    model: setup.settings.model,
    strategy: setup.settings.strategy,
    promptVersion: prompts.version(),
  };
}

function verdictOn(variants: VariantSummary[], trials: readonly Trial[], level: number): Verdict {
  const none = (verdict: string) => ({ winner: null, verdict, needed: null, comparisons: [] });
  const [only] = variants;
  if (only && variants.length === 1) {
    return none(
      `${only.passed} of ${plural(trials.length, 'run')} passed: ${percent(only.success)} (${range(only.interval)}).`,
    );
  }
  if (trials.some(({ retried }) => retried)) return none('No verdict: failures had a second try. Run it all again.');
  const broken = variants.find(({ passed, failed }) => passed + failed === 0);
  if (broken) return none(`No verdict: every run of ${broken.name} met an error.`);
  const names = variants.map(({ name }) => name);
  return decide(pairTrials(names, trials), 'task', level);
}

function caveatsOn(trials: readonly Trial[]): string[] {
  const errors = trials.flatMap(({ error }) => error ?? []);
  const kinds = [...groupBy(errors, String)].map(([kind, { length }]) => `${kind}: ${length}`).join(', ');
  const retried = trials.filter(({ retried }) => retried).length;
  return [
    errors.length > 0 &&
      `${plural(errors.length, 'run')} met an error (${kinds}), which lowers success but cannot make a winner.`,
    retried > 0 && `${plural(retried, 'failed run')} had another try while passes were kept, which flatters success.`,
  ].filter((caveat) => caveat !== false);
}

export function summarise(
  suite: string,
  readyVariants: readonly ReadyVariant[],
  results: Trial[],
  level: number,
): Evaluation {
  const variants = readyVariants.map((variant) => summariseVariant(variant, results));
  const count = (field: 'task' | 'repeat') => new Set(results.map((trial) => trial[field])).size;
  return {
    variants,
    ...verdictOn(variants, results, level),
    caveats: caveatsOn(results),
    version: VERSION,
    suite,
    tasks: count('task'),
    repeats: count('repeat'),
    results,
  };
}
