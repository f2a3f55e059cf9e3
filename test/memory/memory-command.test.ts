import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { place } from './rig.ts';

const texts = (memos) => memos.map(({ text }) => text);

test('facts are added, merged, found, exported and forgotten for good', async () => {
  const here = place({}, { ERRAND_SECRET_PIN: 'k7-unseen-4q' });
  await here.cli('memory', 'add', 'The locker is on the third floor.');
  expect((await here.cli('memory', 'add', 'locker is on the third floor')).stdout).toContain('merged');
  await here.cli('memory', 'add', 'Quokka door opens with k7-unseen-4q', '--expires', '30d');
  const [door, ...others] = await here.json('memory', 'search', `what's the "door" code?`);
  expect([door, others]).toMatchObject([{ text: 'Quokka door opens with [secret:PIN]', source: 'user' }, []]);
  expect(Math.round((Date.parse(door.expires) - Date.parse(door.date)) / 86_400_000)).toBe(30);

  const refused = await here.cli('memory', 'forget', `${door.id}`, '99');
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('no memory 99') });
  expect((await here.cli('memory', 'forget', `${door.id}`)).stdout).toBe('Forgot 1 item.\n');
  const { version, entries } = JSON.parse((await here.cli('memory', 'export')).stdout);
  expect([version, texts(entries)]).toEqual([1, ['locker is on the third floor']]);
  const folder = join(here.home, 'memory/default');
  const stored = readdirSync(folder).map((file) => readFileSync(join(folder, file), 'latin1'));
  expect(stored.join()).toMatch(/locker/);
  expect(stored.join()).not.toMatch(/quokka/i);
});

test('processes that start a store at once all keep their fact, in that store alone', async () => {
  const here = place();
  const facts = [1, 2, 3].map((number) => `Desk ${number} is free.`);
  await Promise.all(facts.map((fact) => here.cli('memory', 'add', fact, '--memory', 'work')));
  expect(texts(await here.json('memory', 'list', '--memory', 'work')).sort()).toEqual(facts);
  expect(await here.json('memory', 'list')).toEqual([]);
});

test.each([
  [['add', 'x', '--memory', 'none'], 'keeps nothing'],
  [['add', 'x'.repeat(1001)], 'limited to 1000 characters'],
  [['add', 'x', '--expires', '2999-02-31'], 'a date to come'],
  [['add', 'x', '--memory', 'torn'], 'memory.db: it is damaged'],
])('bad input %# is refused', async (args, told) => {
  const here = place();
  mkdirSync(join(here.home, 'memory/torn'), { recursive: true });
  writeFileSync(join(here.home, 'memory/torn/memory.db'), 'not a database, and long enough to be read as a header');
  expect(await here.cli('memory', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(told) });
});
