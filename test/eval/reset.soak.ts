import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DONE, override, rig, shop } from './rig.ts';

test('a suite resets its data before each run, and stats name each prompt version and an unknown price', async () => {
  const suite = {
    url: `${shop.origin}/cart`,
    reset: 'echo reset {{ repeat }} >> log',
    tasks: [{ task: 'Look.', teardown: 'echo ran >> log', expect: { answer: 'costs' } }],
  };
  const { json, plain, cwd, start } = await rig(
    { 'suite.json': JSON.stringify(suite), 'terse/system.md': override('Be terse.') },
    () => DONE,
  );
  await json('eval', 'suite.json', '--compare', 'terse');
  expect(readFileSync(join(cwd, 'log'), 'utf8')).toBe('reset 1\nran\nreset 1\nran\n');
  expect(await start('eval', 'suite.json', '--concurrency', '2').ended).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"reset"'),
  });

  // Its reply comes from the cache, and so costs nothing, which says nothing of the other runs' price.
  await json('eval', 'suite.json');
  const { stdout } = await plain('runs', 'stats');
  expect(stdout).toMatch(/^default, since .*\([\da-f]{12}\) +2 .* unknown/m);
  expect(stdout).toMatch(/^terse: system, since .* unknown/m);
  expect(stdout).not.toContain('$0.00');
});
