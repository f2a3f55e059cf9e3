import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { manyFiles, mockEmbedder, place } from './rig.ts';

const ROUNDS = 15;
const embedder = await mockEmbedder();

async function killedAfter(ms, { child, ended }) {
  await Promise.race([sleep(ms), ended]);
  child.kill('SIGKILL');
  return ended;
}

test('kills of two indexers, with two models, leave every file whole', async () => {
  const here = place(manyFiles(20, 20, 'first'));
  await here.cli('knowledge', 'add', 'docs');
  for (let round = 0; round < ROUNDS; round++) {
    for (const [path, text] of Object.entries(manyFiles(20, 20, `refund${round}`))) {
      writeFileSync(join(here.cwd, path), text);
    }
    const add = (model) => killedAfter(400 + 150 * round, here.start('knowledge', 'add', ...embedder.flags(model)));
    for (const { code } of await Promise.all(['plain', 'reversed'].map(add))) expect([null, 0]).toContain(code);
    expect((await here.json('knowledge', 'list')).map(({ passages }) => passages)).toEqual(Array(20).fill(20));
  }
  await here.cli('knowledge', 'add', ...embedder.flags());
  const found = await here.json('knowledge', 'search', 'money back', '--limit', '50', ...embedder.flags());
  expect(found.filter(({ text }) => text.endsWith(`refund${ROUNDS - 1}`))).toHaveLength(50);
  expect(await here.json('knowledge', 'search', 'vacation', ...embedder.flags())).toEqual([]);
});

test('a fact that was said to be saved outlives the kills of other writers', async () => {
  const here = place();
  const saved = [];
  for (let round = 0; round < ROUNDS; round++) {
    const writers = [300 + 60 * round, 600 + 60 * round, 60_000].map(async (ms, writer) => {
      const fact = `Writer ${writer} was here in round ${round}.`;
      if ((await killedAfter(ms, here.start('memory', 'add', fact))).stdout.startsWith('Saved')) saved.push(fact);
    });
    await Promise.all(writers);
  }
  expect(saved.length).toBeGreaterThanOrEqual(ROUNDS);
  expect((await here.json('memory', 'list')).map(({ text }) => text)).toEqual(expect.arrayContaining(saved));
});
