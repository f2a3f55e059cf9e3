import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gapsFrom } from '../../bench/statistics/ours.js';
import peerValues from '../../bench/statistics/peer-values.json' with { type: 'json' };
import { pairGroups } from '../../src/eval/statistics/compare-groups.ts';
import { pairTrials } from '../../src/eval/statistics/pair-trials.ts';
import { tasksNeeded } from '../../src/eval/statistics/sample-size.ts';
import { signFlipTest } from '../../src/eval/statistics/significance.ts';
import { decide } from '../../src/eval/statistics/verdict.ts';
import { assign } from '../../src/runs/experiments.ts';

const SIMULATIONS = 1000;
/** 5%, and two standard errors of the simulation. */
const ALLOWED = 0.05 + 2 * Math.sqrt((0.05 * 0.95) / SIMULATIONS);

function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const shareOf = (happens) => times(SIMULATIONS, happens).filter(Boolean).length / SIMULATIONS;

function verdictOn(variants, tasks, repeats, outcomesOf) {
  const trials = times(tasks, (task) =>
    variants.flatMap((variant) => {
      const outcome = outcomesOf(variant, task);
      return times(repeats, (repeat) => ({ task: String(task), variant, repeat, outcome: outcome() }));
    }),
  ).flat();
  return decide(pairTrials(variants, trials), 'task', 0.05);
}

test.each(gapsFrom(peerValues, new URL('../../bench/statistics/tables.json', import.meta.url)))(
  '%s matches SciPy or statsmodels',
  (_name, gap) => expect(gap).toBeLessThan(1e-9),
);

test.each([
  [2, 40, 1],
  [2, 20, 5],
  [4, 20, 3],
])('%i equal variants on %i tasks with %i repeats differ in at most one comparison in 20', (count, tasks, repeats) => {
  const random = seeded(12_345);
  // Each variant has its own luck with each task, so that repeats are far from independent.
  const outcomes = () => {
    const skill = random() < 0.5 ? 0.1 : 0.9;
    return () => (random() < skill ? 'passed' : 'failed');
  };
  const differs = () =>
    verdictOn(times(count, String), tasks, repeats, outcomes).comparisons.some((c) => c.adjustedP <= 0.05);
  const share = shareOf(differs);
  expect(share).toBeLessThanOrEqual(ALLOWED);
  expect(share).toBeGreaterThan(0);
});

test.each([1, 3])('equal live variants, with %i runs a subject, differ in at most one comparison in 20', (runs) => {
  const random = seeded(777);
  const subject = () => times(runs, () => random() < 0.7).filter(Boolean).length / runs;
  const group = (name) => ({ name, values: times(40, subject) });
  expect(shareOf(() => decide([pairGroups(group('a'), group('b'), 2)], 'subject', 0.05).winner)).toBeLessThanOrEqual(
    ALLOWED,
  );
});

test('the number of tasks asked for finds the gap about four times in five', () => {
  const differences = [1, 1, 1, -1, 0, 0, 0, 0, 0, 0];
  const needed = tasksNeeded(differences, 0.05);
  const random = seeded(99);
  const power = shareOf(() => signFlipTest(times(needed, () => differences[Math.floor(random() * 10)])) <= 0.05);
  expect(power).toBeGreaterThan(0.7);
  expect(power).toBeLessThan(0.9);
});

test('many repeats of a few tasks prove nothing, and an outage makes no winner', () => {
  const bPasses = (otherwise) => (variant) => () => (variant === 'b' ? 'passed' : otherwise);
  expect(verdictOn(['a', 'b'], 3, 50, bPasses('failed'))).toMatchObject({ winner: null, needed: 3 });
  expect(verdictOn(['a', 'b'], 6, 1, bPasses('failed')).winner).toBe('b');
  expect(verdictOn(['a', 'b'], 30, 1, bPasses('error')).winner).toBeNull();
});

test('the paired test equals a count of every choice of signs', () => {
  const property = fc.property(fc.array(fc.integer({ min: -4, max: 4 }), { maxLength: 9 }), (differences) => {
    const seen = Math.abs(differences.reduce((a, b) => a + b, 0));
    const sums = differences.reduce((all, one) => all.flatMap((sum) => [sum + one, sum - one]), [0]);
    expect(signFlipTest(differences)).toBeCloseTo(sums.filter((sum) => Math.abs(sum) >= seen).length / sums.length, 12);
  });
  fc.assert(property, { seed: 1 });
});

test('100,000 subjects split within 1% of their weights', () => {
  const variants = [50, 30, 20].map((weight) => ({ name: String(weight), weight, settings: {} }));
  const dealt = times(100_000, (index) => assign({ name: 'split', variants }, `user-${index}`));
  for (const variant of variants) {
    const share = dealt.filter((one) => one === variant).length / dealt.length;
    expect(Math.abs(share - variant.weight / 100)).toBeLessThan(0.005);
  }
});
