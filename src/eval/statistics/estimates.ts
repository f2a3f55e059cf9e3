import { normalQuantile } from './distributions.ts';

const Z_95 = normalQuantile(0.975);

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const mean = (values: readonly number[]): number => (values.length > 0 ? sum(values) / values.length : 0);

/** The mean of the squared distances from the mean. */
export function spread(values: readonly number[]): number {
  const centre = mean(values);
  return mean(values.map((value) => (value - centre) ** 2));
}

/**
 * Wilson's 95% interval for the mean of shares, each of one independent unit: a task or a subject.
 * A share varies no more than a yes or no does, so a unit's repeats can only make it cautious.
 */
export function wilsonInterval(shares: readonly number[]): [low: number, high: number] {
  const [count, share] = [shares.length, mean(shares)];
  if (count === 0) return [0, 1];
  const pull = Z_95 ** 2 / count;
  const reach = Z_95 * Math.sqrt((share * (1 - share) + pull / 4) / count);
  const bound = (sign: number) => (share + pull / 2 + sign * reach) / (1 + pull);
  return [share === 0 ? 0 : bound(-1), share === 1 ? 1 : bound(1)];
}
