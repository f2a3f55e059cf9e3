import { join } from 'node:path';
import { MalformedRoleReply } from '../../agent/bind-role.ts';
import { ErrandError } from '../../core/errors.ts';
import { rolesOutsideRuns } from '../../runtime/roles-outside-runs.ts';
import { CURRENT } from '../../runtime/variant.ts';
import { digest } from '../../util/digest.ts';
import { plural } from '../../util/text.ts';
import type { EvaluateOptions } from '../evaluate.ts';
import { type Bench, enter, type ReadyVariant, warmUp } from '../ready-variant.ts';
import { planTrials, runTrials } from '../run-trials.ts';
import { sum } from '../statistics/estimates.ts';
import { fewestFlips } from '../statistics/sample-size.ts';
import type { Task } from '../suite/load-suite.ts';
import type { Variables } from '../suite/schema.ts';
import { withSuite } from '../suite/stages.ts';
import { type Evaluation, summarise } from '../summarise.ts';
import { seatOf, type Trial } from '../trial.ts';
import type { Proposal } from './apply-edits.ts';
import { applyEdits } from './apply-edits.ts';
import { propose, type Rejection } from './propose.ts';

export const PROPOSED = 'proposed';

interface ImproveOptions extends Omit<EvaluateOptions, 'reuse'> {
  rounds: number;
  /** Where each proposal's files go. */
  folder: string;
}

interface Candidate extends Proposal {
  gain: number;
  folder: string;
  variant: ReadyVariant;
}

interface Improvement {
  /** Every proposal, in order. */
  tried: Rejection[];
  /** Why there is no `best`. */
  dead?: string;
  /** The proposal that gained most on the tuning half, and how it did on the other. */
  best?: { reason: string; folder: string; heldOut: Evaluation; readyVariants: ReadyVariant[] };
}

/** By name, so that the halves do not follow the suite's order, and are the same each time. */
function halve(tasks: readonly Task[]): [tuning: Task[], heldOut: Task[]] {
  const keyed = tasks.map((task) => ({ task, key: digest(task.name) }));
  const dealt = keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ task }) => task);
  const middle = Math.floor(dealt.length / 2);
  return [dealt.slice(0, middle), dealt.slice(middle)];
}

/** A run that met an error before is no evidence for the proposal. */
function gainOver(before: readonly Trial[], after: readonly Trial[]): number {
  const was = new Map(before.map((trial) => [seatOf(trial), trial.outcome]));
  const known = after.filter((trial) => was.get(seatOf(trial)) !== 'error');
  return sum(known.map((trial) => Number(trial.outcome === 'passed') - Number(was.get(seatOf(trial)) === 'passed')));
}

async function search(
  bench: Bench,
  current: ReadyVariant,
  vars: Variables,
  options: ImproveOptions,
): Promise<Improvement> {
  const { suite, resources } = bench;
  const { reporter, places } = resources.environment;
  const run = async (label: string, tasks: Task[], readyVariants: ReadyVariant[]) => {
    const planned = planTrials(tasks, readyVariants, suite.repeats);
    const trials: Trial[] = [];
    let done = 0;
    await runTrials(bench, planned, vars, (trial, pending) => {
      trials[planned.indexOf(pending)] = trial;
      options.onTrial(trial);
      reporter.progress(label, ++done, planned.length);
    });
    return trials;
  };
  const [tuning, heldOut] = halve(suite.tasks);
  const baseline = await run('The tuning half, as it is', tuning, [current]);
  const failures = baseline.filter(({ outcome }) => outcome === 'failed');
  const broken = baseline.find(({ error }) => error);
  if (failures.length === 0 && broken)
    throw new ErrandError('model', `No run failed, but some met an error: ${broken.reason}`);
  if (failures.length === 0) return { tried: [], dead: 'no task of the tuning half fails.' };

  const { setup, prompts } = current;
  const role = rolesOutsideRuns(resources, setup, prompts);
  // A token is about four characters, so failures and prompts take about a quarter of the window each.
  const room = (await resources.modelFor(setup, 'improve')).contextWindow;
  const tried: Rejection[] = [];
  let best: Candidate | undefined;
  for (let round = 1; round <= options.rounds && best?.gain !== failures.length; round++) {
    const folder = join(options.folder, `proposal-${round}`);
    let proposal: Proposal = { reason: '', edits: [] };
    let variant: ReadyVariant;
    try {
      proposal = await propose(role, { prompts, failures, rejected: tried, home: places.home, room });
      reporter.notice(`Proposal ${round}: ${proposal.reason}`);
      applyEdits(prompts, proposal, folder);
      variant = await enter(bench, { name: PROPOSED, settings: { prompts: [folder] } });
    } catch (error) {
      if (!(error instanceof MalformedRoleReply || (error instanceof ErrandError && error.kind === 'input')))
        throw error;
      reporter.notice(`Proposal ${round} is refused: ${error.message}`);
      tried.push({ ...proposal, fault: error.message });
      continue;
    }
    const gain = gainOver(baseline, await run(`The tuning half, with proposal ${round}`, tuning, [variant]));
    tried.push({ ...proposal, gain });
    if (gain > (best?.gain ?? 0)) best = { ...proposal, gain, folder, variant };
  }
  if (!best) return { tried, dead: `of ${plural(tried.length, 'proposal')}, none did better on the tuning half.` };

  // Only one proposal ever meets the other half, so its test needs no correction.
  const readyVariants = [current, best.variant];
  const trials = await run('The held-out half', heldOut, readyVariants);
  const evaluation = summarise(`${suite.name}, held-out half`, readyVariants, trials, options.significance);
  return { tried, best: { reason: best.reason, folder: best.folder, heldOut: evaluation, readyVariants } };
}

/** Seeks prompt edits on one half of a suite, and tests the best of them on the other, which the model never sees. */
export async function improve(given: Bench, options: ImproveOptions): Promise<Improvement> {
  const bench = { ...given, compares: true };
  const { suite, signal, resources } = bench;
  const fewest = 2 * fewestFlips(options.significance);
  if (suite.tasks.length < fewest) {
    const fault = `With ${plural(suite.tasks.length, 'task')}, no win on half of them could be told from chance.`;
    throw new ErrandError('input', `${fault} Give the suite at least ${fewest}, or raise --significance.`);
  }
  const current = await enter(bench, { name: CURRENT, settings: {} });
  await warmUp(bench, current);
  return withSuite(suite, { signal, reporter: resources.environment.reporter }, (vars) =>
    search(bench, current, vars, options),
  );
}
