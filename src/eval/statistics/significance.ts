import { studentTails } from './distributions.ts';
import { mean, spread, sum } from './estimates.ts';

/**
 * The exact two-sided permutation test for pairs: how often random signs give a sum as far from 0.
 * Each difference is one task's, in passes, so all of a task's repeats change sides together.
 * With one repeat it is McNemar's exact test.
 */
export function signFlipTest(differences: readonly number[]): number {
  const sizes = differences.map(Math.abs).filter((size) => size > 0);
  const total = sum(sizes);
  const smaller = (total - Math.abs(sum(differences))) / 2;
  // chances[k]: that the differences given a minus sign add up to k.
  const chances = new Float64Array(smaller + 1);
  chances[0] = 1;
  for (const size of sizes) {
    for (let k = smaller; k >= 0; k--)
      chances[k] = ((chances[k] ?? 0) + (k >= size ? (chances[k - size] ?? 0) : 0)) / 2;
  }
  return Math.min(1, 2 * sum([...chances]));
}

/** Fisher's exact two-sided test for two lists of 0 and 1. */
export function fisherTest(a: readonly number[], b: readonly number[]): number {
  const successes = sum(a) + sum(b);
  const least = Math.max(0, successes - b.length);
  const logs = [0];
  for (let k = least; k < Math.min(a.length, successes); k++) {
    const ratio = ((a.length - k) * (successes - k)) / ((k + 1) * (b.length - successes + k + 1));
    logs.push((logs.at(-1) ?? 0) + Math.log(ratio));
  }
  const peak = logs.reduce((most, log) => Math.max(most, log));
  const weights = logs.map((log) => Math.exp(log - peak));
  const seen = (weights[sum(a) - least] ?? 0) * (1 + 1e-9);
  return sum(weights.filter((weight) => weight <= seen)) / sum(weights);
}

/** Welch's two-sided t test. */
export function welchTest(a: readonly number[], b: readonly number[]): number {
  const [errorA, errorB] = [spread(a) / (a.length - 1), spread(b) / (b.length - 1)];
  const error = errorA + errorB;
  const gap = mean(a) - mean(b);
  if (Math.abs(gap) <= 1e-12 * Math.abs(mean(a))) return 1;
  if (error === 0) return 0;
  const freedom = error ** 2 / (errorA ** 2 / (a.length - 1) + errorB ** 2 / (b.length - 1));
  return studentTails(gap / Math.sqrt(error), freedom);
}

/** Holm's correction for making several tests at once. */
export function holm(pValues: readonly number[]): number[] {
  const adjusted = [...pValues];
  let floor = 0;
  for (const [rank, [index, p]] of [...pValues.entries()].sort((a, b) => a[1] - b[1]).entries()) {
    floor = Math.max(floor, Math.min(1, p * (pValues.length - rank)));
    adjusted[index] = floor;
  }
  return adjusted;
}
