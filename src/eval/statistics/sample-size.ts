import { normalQuantile } from './distributions.ts';
import { mean, spread } from './estimates.ts';

const POWER = 0.8;

/** The gap to look for when none has been seen. */
export const SMALL_GAP = 0.1;

const unitsFor = (gap: number, varianceIfEqual: number, variance: number, level: number): number =>
  (normalQuantile(1 - level / 2) * Math.sqrt(varianceIfEqual) + normalQuantile(POWER) * Math.sqrt(variance)) ** 2 /
  gap ** 2;

/** The fewest tasks that must differ, all one way, for the exact test to reach `level`. */
export const fewestFlips = (level: number): number => Math.ceil(1 - Math.log2(level));

/** How many tasks give an 80% chance to show a gap like this one (Connor's formula). Differences are in shares. */
export function tasksNeeded(differences: readonly number[], level: number): number {
  const seen = Math.abs(mean(differences));
  const gap = seen > 1e-9 ? seen : SMALL_GAP;
  const square = Math.max(mean(differences.map((difference) => difference ** 2)), seen > 1e-9 ? 0 : gap);
  const flipping = differences.filter((difference) => difference !== 0).length / differences.length || gap;
  return Math.ceil(
    Math.max(unitsFor(gap, square, Math.max(0, square - gap ** 2), level), fewestFlips(level) / flipping),
  );
}

/** The same for two separate groups: how many subjects each needs. */
export function subjectsNeeded(a: readonly number[], b: readonly number[], level: number): number {
  const gap = Math.abs(mean(a) - mean(b));
  // With no gap to go by, the variance is taken at its greatest.
  if (gap < 1e-9) return Math.ceil(unitsFor(SMALL_GAP, 0.5, 0.5, level));
  const variance = spread(a) + spread(b);
  return Math.ceil(unitsFor(gap, variance + gap ** 2 / 2, variance, level));
}
