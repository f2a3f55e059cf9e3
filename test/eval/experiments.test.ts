import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createErrand, rateRun, scriptedModel } from 'errand-agent';
import { expect, test } from 'vitest';
import { tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { override, rig } from './rig.ts';

test('subjects keep their variant, ratings decide, and a stopped experiment counts no more', async () => {
  const { plain, home, cwd } = await rig({ 'warm/system.md': override('Be warm.') });
  expect((await plain('experiments', 'create', 'tone', 'current', 'warm')).stdout).toContain('current 50%, warm 50%');
  // An edit does not reach an experiment that is running.
  const edit = (text) => writeFileSync(join(cwd, 'warm/system.md'), override(text));
  edit('Be brief.');
  const model = scriptedModel(({ messages }) =>
    action(`done("${messages[0].content.includes('Be warm.') ? 'warm' : 'current'}")`),
  );
  const errand = createErrand({ home, model, experiment: 'tone', env: {} });
  try {
    const workspace = await errand.open();
    await expect(workspace.run('Greet.')).rejects.toThrow('--subject');
    const runs = [];
    for (let index = 0; index < 17; index++)
      runs.push(await workspace.run('Greet.', { subject: `user-${index % 16}` }));
    for (const { run, answer, variant } of runs) {
      expect(variant).toBe(answer);
      rateRun(run, { rating: variant === 'warm' ? 'good' : 'bad' }, { home });
    }
    expect(runs[16].variant).toBe(runs[0].variant);
    expect((await plain('runs', 'rate', runs[1].run, '--metric', 'basket=24.5')).code).toBe(0);
    expect(() => rateRun('last', { metrics: { basket: Number.NaN } }, { home })).toThrow('must be a number');

    edit('Be warm.');
    await plain('experiments', 'stop', 'tone', '--keep', 'warm');
    const subject = `user-${runs.findIndex(({ variant }) => variant === 'current')}`;
    expect((await workspace.run('Greet.', { subject })).answer).toBe('warm');

    const { winner, variants, metrics } = JSON.parse((await plain('experiments', 'report', 'tone', '--json')).stdout);
    expect(winner).toBe('warm');
    expect(variants).toMatchObject([{ success: 0 }, { success: 1 }]);
    expect(variants[0].subjects + variants[1].subjects).toBe(16);
    expect(metrics).toContainEqual(expect.objectContaining({ metric: 'basket', variant: runs[1].variant, mean: 24.5 }));
    expect((await plain('experiments', 'list')).stdout).toMatch(/tone +stopped +17/);
  } finally {
    await errand.close();
  }
});

test.each([
  [['create', 'x', 'current', 'smal'], 'Did you mean "small"?'],
  [['create', 'x', 'current', 'direct'], 'Write prompts=direct or strategy=direct'],
  [['create', 'x', 'current', 'bad'], 'nonsense'],
  [['create', 'x', 'current', 'small', '--weights', '1,2,3'], 'needs 2 numbers'],
  [['report', 'x'], 'There is no experiment "x"'],
])('experiments %j is refused', async (args, fault) => {
  const { plain } = await rig({ 'direct/system.md': override('Hi.'), 'bad/system.md': override('{{ nonsense }}') });
  expect(await plain('experiments', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(fault) });
});

test('the report says when the prompts of a variant changed under way', async () => {
  const { plain, home } = await rig({});
  await plain('experiments', 'create', 'tone', 'current', 'planned', '--weights', '1000000,1');
  const errand = createErrand({ model: scriptedModel(() => action('done("Hi")')), home });
  try {
    for (const text of ['Be warm.', 'Be brief.']) {
      const prompts = tempDir({ 'system.md': override(text) });
      await errand.run('Greet.', { experiment: 'tone', subject: 'ada', prompts });
    }
  } finally {
    await errand.close();
  }
  expect((await plain('experiments', 'report', 'tone')).stdout).toContain('current had 2 versions of the prompts');
});
