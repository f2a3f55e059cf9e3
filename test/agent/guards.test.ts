import { describe, expect, test } from 'vitest';
import { agentRig, COUNTER, press } from '../support/agent.ts';
import { action } from '../support/mock-model.ts';
import { codesOf, says } from '../support/prompts.ts';

const rig = agentRig({
  '/': COUNTER,
  '/other': '<title>Other</title><a href="/">Home</a>',
  '/sent': '',
  '/long': Array.from({ length: 400 }, (_, line) => `<p>Line ${line}</p>`).join(''),
});
const DONE = action('done("ok")');
const times = (count, call) => [...Array(count).fill(action(call)), DONE];

describe('going nowhere', () => {
  test('a call that changed nothing is refused when repeated, and the run stops if the model keeps at it', async () => {
    const run = await rig.run('/', () => action(press('Send')));
    expect(rig.site.hits.filter((hit) => hit === '/sent')).toHaveLength(1);
    expect(run.prompts[2]).toContain(says('errors/repeated-call'));
    expect(run).toMatchObject({ status: 'failed', cause: 'stuck', steps: 4 });
  });

  test('the same call is allowed again once the screen has changed', async () => {
    const run = await rig.run(
      '/',
      [press('Idle'), press('Add'), press('Idle'), 'done("ok")'].map((call) => action(call)),
    );
    expect(run.events.filter((event) => event.type === 'called' && !event.ok)).toEqual([]);
  });

  test('a cycle is warned of, then stopped', async () => {
    const run = await rig.run('/', (_, index) => action(`click(control("link", "${index % 2 ? 'Home' : 'Other'}"))`));
    expect(run.prompts[4]).toContain(says('errors/cycle'));
    expect(run).toMatchObject({ status: 'failed', cause: 'stuck', steps: 8 });
  });

  test.each([
    ['waiting', '/', 'wait(0.01)'],
    ['paging by a button', '/', press('Add')],
    ['paging by scrolling', '/long', 'scroll("down")'],
  ])('%s is neither', async (_, path, call) => {
    const run = await rig.run(path, times(10, call));
    expect(run.status).toBe('done');
    expect(codesOf(run)).toEqual([]);
  });
});

describe('limits', () => {
  const adding = () => action(press('Add'));

  test('steps', async () => {
    const run = await rig.run('/', adding, { maxSteps: 3 });
    expect(run).toMatchObject({
      status: 'stopped',
      cause: 'max-steps',
      steps: 3,
      answer: expect.stringContaining('3 steps'),
    });
    expect(run.prompts[2]).toContain('This is your last step.');
  });

  test('tokens', async () => {
    expect(await rig.run('/', adding, { maxTokens: 10 })).toMatchObject({
      status: 'stopped',
      cause: 'max-tokens',
      steps: 1,
    });
  });

  test('time, even if the model never answers or heeds its signal', async () => {
    expect(await rig.run('/', () => new Promise(() => {}), { maxTime: 0.3 })).toMatchObject({
      status: 'stopped',
      cause: 'max-time',
    });
  });

  const priced = (cost) => ({
    name: 'priced',
    contextWindow: 100_000,
    generate: async () => ({
      text: adding(),
      finish: 'stop',
      usage: { inputTokens: 5, cachedTokens: 2, outputTokens: 1, cost },
    }),
  });

  test('cost', async () => {
    const run = await rig.run('/', [], { model: priced(0.25), maxCost: 0.5 });
    expect(run).toMatchObject({
      cause: 'max-cost',
      steps: 2,
      usage: { inputTokens: 10, cachedTokens: 4, outputTokens: 2, cost: 0.5 },
    });
  });

  test('a cost limit is never silently ignored', async () => {
    const run = await rig.run('/', [], { model: priced(null), maxCost: 0.5 });
    expect(run).toMatchObject({
      status: 'failed',
      error: 'input',
      steps: 1,
      answer: expect.stringContaining('--price'),
    });
  });
});
