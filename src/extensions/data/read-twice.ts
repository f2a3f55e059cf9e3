import type { Row } from '../../core/events.ts';
import type { TableOrigin } from '../../core/surface.ts';

/** So many different rows do not agree by chance. */
const TELLING_ROWS = 3;
const LEAST_SERIES = 5;

/** The rows that one call read, each as a text that is equal for equal rows. */
export interface Reading {
  marks: string[];
  /** Absent in an older journal. */
  location?: string | undefined;
  /** Absent if a model or a script wrote the rows out. */
  origin?: TableOrigin | undefined;
}

function tally(marks: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const mark of marks) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  return counts;
}

/** Whether a column counts up or down, as row numbers and order numbers do. No two such rows can be equal. */
export const isNumbered = (rows: Row[]): boolean =>
  rows.length >= LEAST_SERIES &&
  Object.keys(rows[0] ?? {}).some((column) => {
    const numbers = rows.map((row) => Number(/^[^\d\s\p{Sc}]*(\d+)$/u.exec(String(row[column]))?.[1]));
    const steps = numbers.slice(1).map((number, at) => number - (numbers[at] ?? 0));
    return steps.every((step) => step > 0) || steps.every((step) => step < 0);
  });

const isSamePlace = (old: Reading, now: Reading): boolean => (old.location ?? now.location) === now.location;

/** Whether `now` is the table of `old` again: as it was, sorted, filtered, longer, or with a few rows changed. */
function isSameTable(old: Reading, now: Reading): boolean {
  const [before, after] = [tally(old.marks), tally(now.marks)];
  const shared = [...after].flatMap(([mark, count]) => Math.min(count, before.get(mark) ?? 0) || []);
  const total = shared.reduce((sum, count) => sum + count, 0);
  const [hasAll, hasNoOthers] = [total === old.marks.length, total === now.marks.length];
  if (!isSamePlace(old, now)) {
    return (hasAll || hasNoOthers) && shared.length >= TELLING_ROWS && old.origin?.label === now.origin?.label;
  }
  if (hasAll || (hasNoOthers && (shared.length > 1 || !now.origin))) return true;
  const single = [...after].filter(([mark, count]) => count === 1 && before.get(mark) === 1).length;
  return single >= TELLING_ROWS && single > 0.75 * Math.min(old.marks.length, now.marks.length);
}

/** How many of the last rows of `first` are the first rows of `second`. */
function overlapOf(first: string[], second: string[]): number {
  for (let at = first.indexOf(second[0] ?? '', Math.max(0, first.length - second.length)); at >= 0; ) {
    if (first.every((mark, index) => index < at || mark === second[index - at])) return first.length - at;
    at = first.indexOf(second[0] ?? '', at + 1);
  }
  return 0;
}

/** The indexes of the rows of `old` that `now` may show again. Any other row that it has twice is two records. */
export function shownAgain(old: Reading, now: Reading, numbered: boolean): number[] {
  if (old.origin && now.origin?.apart.includes(old.origin.key)) return [];
  const all = old.marks.map((_, index) => index);
  if (isSameTable(old, now)) return all;
  // Pages overlap when a record is added while they are turned, and screens when they are scrolled.
  const isScrolled = !now.origin && isSamePlace(old, now);
  const isOverlap = (edge: number[]) => {
    const isPart = edge.length < Math.min(old.marks.length, now.marks.length);
    return isScrolled || (isPart && (numbered || new Set(edge.map((index) => old.marks[index])).size > 1));
  };
  const end = all.slice(all.length - overlapOf(old.marks, now.marks));
  return [end, all.slice(0, overlapOf(now.marks, old.marks))].filter(isOverlap).flat();
}
