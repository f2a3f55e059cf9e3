import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Plan } from '../../src/agent/plan.ts';
import { soundGraph } from '../../src/agent/strategies/link-plan.ts';

const IDS = [1, 2, 3, 4, 5];
const anyLinks = fc.tuple(
  ...IDS.map((id) => fc.record({ id: fc.constant(id), after: fc.subarray(IDS, { maxLength: 1 }) })),
);
const drafts = (count) => Array.from({ length: count }, (_, index) => ({ goal: `goal ${index}`, offScreen: false }));

function reaches(links, from, to, depth = 0) {
  const { after } = links.find(({ id }) => id === from);
  return depth < IDS.length && after.some((next) => next === to || reaches(links, next, to, depth + 1));
}

test('a graph is sound unless it has a cycle, and then a failure blocks exactly what depends on it', () => {
  const property = fc.property(anyLinks, (links) => {
    const graph = soundGraph(links, IDS);
    expect(graph === undefined).toBe(IDS.some((id) => reaches(links, id, id)));
    if (!graph) return;
    const plan = new Plan(() => {}, []);
    plan.replace([], drafts(IDS.length));
    plan.link(graph);
    const [first] = plan.ready;
    plan.end(first, false, 'no');
    expect(plan.blocked.map(({ id }) => id)).toEqual(IDS.filter((id) => reaches(links, id, first.id)));
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test('a plan starts again from its events: what was under way is pending, and no id is reused', () => {
  const events = [];
  const before = new Plan((event) => events.push(JSON.parse(JSON.stringify(event))), []);
  before.replace([], drafts(3));
  before.end(before.ready[0], true, 'found it');
  before.replace(before.pending.slice(1), []);
  before.begin(before.ready);
  const after = new Plan(() => {}, events);
  expect(after.subgoals).toMatchObject([
    { id: 1, result: 'found it' },
    { id: 2, status: 'pending', after: [1] },
  ]);
  after.replace(after.pending, drafts(1));
  expect(after.ready).toMatchObject([{ id: 4 }]);
});
