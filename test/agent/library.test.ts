import { createErrand, ErrandError, run, scriptedModel } from 'errand-agent';
import { expect, test } from 'vitest';
import { agentRig, COUNTER, press, textOf } from '../support/agent.ts';
import { cleanEnv } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';

const rig = agentRig({ '/': COUNTER });
const DONE = action('done("ok")');

test('run() does one task by itself', async () => {
  const result = await run('Add one.', { url: rig.site.origin, model: scriptedModel([DONE]), env: cleanEnv() });
  expect(result).toMatchObject({ status: 'done', answer: 'ok', steps: 1 });
});

test('a run can be iterated from its first event', async () => {
  const started = rig.errand.start('Add one.', {
    url: rig.site.origin,
    model: scriptedModel([action(press('Add')), DONE]),
  });
  const types = [];
  for await (const event of started) types.push(event.type);
  const step = ['observed', 'asked', 'replied', 'decided', 'calling', 'called'];
  expect(types).toEqual(['started', ...step, ...step, 'ended']);
  expect((await started.result).run).toBe(started.id);
});

test('an abort signal stops a run in the middle of a call', async () => {
  const controller = new AbortController();
  const onEvent = (event) => event.type === 'calling' && controller.abort();
  const result = await rig.run('/', [action('wait(30)')], { signal: controller.signal, onEvent });
  expect(result).toMatchObject({ status: 'stopped', cause: 'interrupted', steps: 1 });
});

test('a message from the user steers the next step, and holds back a done written without it', async () => {
  const model = scriptedModel([
    () => {
      started.steer('Add two instead.');
      return DONE;
    },
    action('done("steered")'),
  ]);
  const started = rig.errand.start('Add one.', { url: rig.site.origin, model });
  expect((await started.result).answer).toBe('steered');
  expect(textOf(model.requests[1])).toContain('Add two instead.');
});

test('runs at the same time each have their own context', async () => {
  const counts = await Promise.all(
    [1, 3].map(async (clicks) => {
      const { prompts } = await rig.run('/', [action(...Array(clicks).fill(press('Add'))), DONE]);
      return /<screen>[\s\S]*Count (\d)/.exec(prompts[1])[1];
    }),
  );
  expect(counts).toEqual(['1', '3']);
});

test('a workspace keeps its page between your own calls and runs', async () => {
  const workspace = await rig.errand.open({ url: rig.site.origin });
  expect(await workspace.act(press('Add'))).toMatchObject({ ok: true, effects: 'New: Count 1. Gone: Count 0.' });
  await workspace.run('Add one.', { model: scriptedModel([action(press('Add')), DONE]) });
  expect(await workspace.evaluate('window.n')).toBe(2);
  expect((await workspace.observe()).text).toContain('Count 2');
  await workspace.close();
});

test('a run that cannot start rejects with a typed error', async () => {
  await expect(rig.errand.run('  ')).rejects.toMatchObject({
    kind: 'input',
    message: expect.stringContaining('task is empty'),
  });
  expect(() => createErrand({ maxStep: 3 })).toThrow(ErrandError);
  expect(() => createErrand({ maxStep: 3 })).toThrow('Did you mean "maxSteps"?');
});
