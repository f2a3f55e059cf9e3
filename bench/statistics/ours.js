import { readFileSync } from 'node:fs';
import { normalQuantile, studentTails } from '../../src/eval/statistics/distributions.ts';
import { wilsonInterval } from '../../src/eval/statistics/estimates.ts';
import { fisherTest, holm, signFlipTest, welchTest } from '../../src/eval/statistics/significance.ts';

const ones = (count, of) => Array.from({ length: of }, (_, index) => Number(index < count));

const OURS = {
  wilson: wilsonInterval,
  mcnemar: ([gained, lost]) => signFlipTest([...Array(gained).fill(1), ...Array(lost).fill(-1)]),
  signFlip: signFlipTest,
  fisher: ([a, ofA, b, ofB]) => fisherTest(ones(a, ofA), ones(b, ofB)),
  welch: ([a, b]) => welchTest(a, b),
  student: ([t, freedom]) => studentTails(t, freedom),
  holm,
  normal: normalQuantile,
};

/** For each statistic, the largest gap between a peer's values for the tables and ours. */
export function gapsFrom(peer, tablesFile) {
  return Object.entries(JSON.parse(readFileSync(tablesFile, 'utf8'))).map(([name, rows]) => {
    const theirs = peer[name].flat();
    const gaps = rows.flatMap((row) => OURS[name](row)).map((value, index) => Math.abs(value - theirs[index]));
    return [name, Math.max(...gaps)];
  });
}
