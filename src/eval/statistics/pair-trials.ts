import { groupBy } from '../../util/group-by.ts';
import { seatOf, type Trial } from '../trial.ts';
import { mean, sum } from './estimates.ts';
import { tasksNeeded } from './sample-size.ts';
import { signFlipTest } from './significance.ts';
import { everyPair, type Pairing } from './verdict.ts';

type Scored = Pick<Trial, 'task' | 'variant' | 'repeat' | 'outcome'>;

const score = ({ outcome }: Scored): number => Number(outcome === 'passed');

function pair(a: string, b: string, trials: readonly Scored[]): Pairing {
  const ofB = new Map(trials.filter(({ variant }) => variant === b).map((trial) => [seatOf(trial), trial]));
  const duels = trials.flatMap((trial) => {
    const other = trial.variant === a && ofB.get(seatOf(trial));
    if (!other) return [];
    const clean = trial.outcome !== 'error' && other.outcome !== 'error';
    return { task: trial.task, gain: score(other) - score(trial), clean };
  });
  const tasks = [...groupBy(duels, ({ task }) => task).values()];
  const all = tasks.map((repeats) => sum(repeats.map(({ gain }) => gain)));
  const clean = tasks.map((repeats) => sum(repeats.map(({ gain, clean }) => (clean ? gain : 0))));
  const shares = tasks.map((repeats) => mean(repeats.map(({ gain }) => gain)));
  // An outage must not hand the win to the other side, nor may a variant win by crashing where it would fail.
  const p = sum(all) * sum(clean) > 0 ? Math.max(signFlipTest(all), signFlipTest(clean)) : 1;
  const more = (level: number) => tasksNeeded(shares, level) - tasks.length;
  return { a, b, difference: sum(all) / Math.max(1, duels.length), p, more };
}

/** Every two variants, compared task by task. */
export const pairTrials = (variants: readonly string[], trials: readonly Scored[]): Pairing[] =>
  everyPair(variants).map(([a, b]) => pair(a, b, trials));
