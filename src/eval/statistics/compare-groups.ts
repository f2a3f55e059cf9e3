import { mean } from './estimates.ts';
import { subjectsNeeded } from './sample-size.ts';
import { fisherTest, welchTest } from './significance.ts';
import type { Pairing } from './verdict.ts';

/** Under this, the t test's assumptions are too far from true. */
const FEWEST_FOR_WELCH = 10;

interface Group {
  name: string;
  /** One for each subject. */
  values: number[];
}

/** The chance of so large a gap between two separate groups that are really alike. */
export function compareGroups(a: readonly number[], b: readonly number[]): number {
  if ([...a, ...b].every((value) => value === 0 || value === 1)) return fisherTest(a, b);
  return Math.min(a.length, b.length) < FEWEST_FOR_WELCH ? 1 : welchTest(a, b);
}

export const pairGroups = (a: Group, b: Group, groups: number): Pairing => ({
  a: a.name,
  b: b.name,
  difference: mean(b.values) - mean(a.values),
  p: compareGroups(a.values, b.values),
  more(level) {
    const each = Math.max(FEWEST_FOR_WELCH, subjectsNeeded(a.values, b.values, level));
    return groups * (each - Math.min(a.values.length, b.values.length));
  },
});
