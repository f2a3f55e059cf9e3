import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentRig, COUNTER } from '../support/agent.ts';
import { errand } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';

const rig = agentRig({ '/': COUNTER });
const cli = (...args) => errand(args, { env: { ERRAND_HOME: rig.home } });
const prune = async (...args) => JSON.parse((await cli('runs', 'prune', '--json', ...args)).stdout);

test('old runs go; those that are new, under way, resumable or in a live experiment stay', async () => {
  await cli('experiments', 'create', 'tone', 'default', 'small');
  const finish = async (options) => (await rig.run('/', [action('done("ok")')], options)).run;
  const old = await finish();
  const counted = await finish({ experiment: 'tone', subject: 'ada' });
  const asking = (await rig.run('/', [action('ask_user("Which?")')])).run;
  const recent = await finish();
  const longAgo = new Date(Date.now() - 8 * 86_400_000);
  for (const run of [old, counted, asking]) utimesSync(join(rig.home, 'runs', run, 'journal.jsonl'), longAgo, longAgo);
  const stored = () => readdirSync(join(rig.home, 'runs'));

  expect(await prune('--older-than', '1w', '--dry-run')).toMatchObject({
    removed: [old],
    spared: { unfinished: 1, experiment: 1 },
  });
  expect(stored()).toHaveLength(4);
  expect((await prune('--keep', '3')).removed).toEqual([old]);

  let during;
  const { run: last } = await rig.run('/', async () => {
    during = await prune('--older-than', '0h', '--unfinished');
    return action('done("ok")');
  });
  expect(during).toMatchObject({ removed: [recent, asking], spared: { running: 1 } });
  expect(stored().sort()).toEqual([counted, last].sort());
});

test('it must be told which runs', async () => {
  expect(await cli('runs', 'prune')).toMatchObject({ code: 2, stderr: expect.stringContaining('--older-than 30d') });
  expect(await cli('runs', 'prune', '--older-than', '30')).toMatchObject({ code: 2 });
});
