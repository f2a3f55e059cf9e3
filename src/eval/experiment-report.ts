import { existsSync } from 'node:fs';
import { addUsage, NO_USAGE } from '../core/model.ts';
import { type Enrolment, type Experiment, readEnrolments } from '../runs/experiments.ts';
import { journalPath } from '../runs/journal.ts';
import { type RunSummary, summariseRun } from '../runs/list-runs.ts';
import { type RunOutcome, readOutcome } from '../runs/outcomes.ts';
import { groupBy } from '../util/group-by.ts';
import { compareGroups, pairGroups } from './statistics/compare-groups.ts';
import { mean, wilsonInterval } from './statistics/estimates.ts';
import { corrected, decide, everyPair, USUAL_SIGNIFICANCE, type Verdict } from './statistics/verdict.ts';
import { tokensOf } from './trial.ts';

type LiveRun = Enrolment & RunOutcome & Partial<RunSummary>;

/** One figure for each subject, so that someone with many runs counts once. */
function bySubject(runs: LiveRun[], measure: (run: LiveRun) => number | undefined): number[] {
  return [...groupBy(runs, ({ subject }) => subject).values()].flatMap((own) => {
    const values = own.flatMap((run) => measure(run) ?? []);
    return values.length > 0 ? mean(values) : [];
  });
}

const ratingsOf = (runs: LiveRun[]): number[] => bySubject(runs, ({ rating }) => rating && Number(rating === 'good'));

function figuresOf(runs: LiveRun[]) {
  const ratings = ratingsOf(runs);
  const usages = runs.flatMap(({ usage }) => usage ?? []);
  const { cost } = usages.reduce(addUsage, NO_USAGE);
  return {
    success: ratings.length > 0 ? mean(ratings) : null,
    interval: wilsonInterval(ratings),
    subjects: new Set(runs.map(({ subject }) => subject)).size,
    ratedSubjects: ratings.length,
    runs: runs.length,
    done: runs.filter(({ status }) => status === 'done').length,
    errors: runs.filter(({ error, status = 'crashed' }) => error || status === 'crashed').length,
    steps: mean(runs.flatMap(({ steps }) => steps ?? [])),
    tokens: mean(usages.map(tokensOf)),
    cost: cost && cost / usages.length,
  };
}

/** Each metric's mean for each variant, and every later variant set against the first. */
function metricsOf(arms: { name: string; runs: LiveRun[] }[]) {
  const names = new Set(arms.flatMap(({ runs }) => runs.flatMap(({ metrics = {} }) => Object.keys(metrics))));
  const rows = [...names].sort().flatMap((metric) => {
    const pick = ({ metrics = {} }: LiveRun) => (Object.hasOwn(metrics, metric) ? metrics[metric] : undefined);
    const groups = arms.map(({ runs }) => bySubject(runs, pick));
    return groups.map((values, index) => ({
      metric,
      variant: arms[index]?.name ?? '',
      subjects: values.length,
      mean: values.length > 0 ? mean(values) : null,
      p: index > 0 ? compareGroups(groups[0] ?? [], values) : null,
    }));
  });
  const tests = corrected(rows.flatMap((row) => (row.p === null ? [] : { row, p: row.p })));
  return rows.map((row) => ({ ...row, adjustedP: tests.find((test) => test.row === row)?.adjustedP ?? null }));
}

/** A profile, a rule or a layer under the variant may have been edited meanwhile. */
function caveatOn({ name, runs }: { name: string; runs: LiveRun[] }): string[] {
  const { size } = new Set(runs.flatMap(({ promptVersion }) => promptVersion ?? []));
  return size > 1 ? [`The runs of ${name} had ${size} versions of the prompts, and its figures mix them.`] : [];
}

/** Only ratings decide: that an agent says it is done proves nothing. */
export function reportExperiment(home: string, { name, created, stopped, kept, variants }: Experiment) {
  const runs = readEnrolments(home, name).map((enrolment): LiveRun => {
    const summary = existsSync(journalPath(home, enrolment.run)) ? summariseRun(home, enrolment.run) : undefined;
    return { ...summary, ...readOutcome(home, enrolment.run), ...enrolment };
  });
  const arms = variants.map((arm) => ({ ...arm, runs: runs.filter(({ variant }) => variant === arm.name) }));
  const groups = arms.map((arm) => ({ name: arm.name, values: ratingsOf(arm.runs) }));
  const unrated = groups.find(({ values }) => values.length === 0);
  const verdict: Verdict = unrated
    ? {
        winner: null,
        verdict: `Cannot tell yet: no run of ${unrated.name} is rated. Use "errand runs rate RUN good|bad".`,
        needed: null,
        comparisons: [],
      }
    : decide(
        everyPair(groups).map(([a, b]) => pairGroups(a, b, groups.length)),
        'subject',
        USUAL_SIGNIFICANCE,
      );
  return {
    variants: arms.map((arm) => ({ name: arm.name, weight: arm.weight, ...figuresOf(arm.runs) })),
    ...verdict,
    caveats: arms.flatMap(caveatOn),
    metrics: metricsOf(arms),
    experiment: name,
    created,
    stopped,
    kept,
  };
}
