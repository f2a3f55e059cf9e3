import { appendFileSync, existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { nameIn, ORDER_SCRIPT, orderReply } from '../support/shop.js';
import { never, openShop, until } from './rig.ts';

test('rows run side by side in contexts of their own, and only what is left runs again', async () => {
  const rows = 'Name;status\n007;new\n=1+1 & {{ name }};@home\nRefused;\ntoo;many;cells\nOutage;\n';
  const shop = await openShop({ 'rows.csv': rows });
  shop.reply = async (prompt) => {
    await until(() => expect(shop.visits).toHaveLength(4));
    if (nameIn(prompt) === 'Outage') return undefined;
    return nameIn(prompt) === 'Refused' ? action('fail("Sold out")') : orderReply(prompt);
  };
  const args = ['--url', `${shop.origin}/?for={{ name }}`, '--json'];
  const first = await shop.batch(args).ended;
  expect(first).toMatchObject({ code: 1, stderr: expect.stringContaining('Row 5 failed: It has 3 cells') });
  expect(JSON.parse(first.stdout)).toMatchObject({ rows: 5, done: 2, failed: 3, left: 0 });
  expect(shop.results()).toMatchObject([
    { Name: '007', status: 'new', result_status: 'done', answer: 'No. 007.', steps: '2' },
    { Name: "'=1+1 & {{ name }}", status: "'@home", answer: 'No. =1+1 & {{ name }}.' },
    { result_status: 'failed', answer: 'Sold out' },
    { result_status: 'failed', run: '' },
    { result_status: 'failed', answer: expect.stringContaining('the script has run out') },
  ]);
  expect(shop.visits.map(({ query }) => query)).toContain('=1+1 & {{ name }}');

  // The file is sorted anew, gains a row, loses one, and has a change in a column that the task does not use.
  writeFileSync(join(shop.cwd, 'rows.csv'), 'Name;status\nOutage;\nRefused;\nAdded;\n007;seen\n');
  shop.reply = orderReply;
  const second = await shop.batch([...args, '--concurrency', '1']).ended;
  expect(JSON.parse(second.stdout)).toMatchObject({ rows: 4, done: 3, failed: 1, skipped: 2 });
  expect(shop.visits.at(-1)).toMatchObject({ query: 'Added', cookie: undefined });
  expect(shop.answers()).toEqual(['No. Outage.', 'Sold out', 'No. Added.', 'No. 007.', 'No. =1+1 & {{ name }}.']);

  rmSync(join(shop.home, 'runs'), { recursive: true });
  expect(await shop.batch([...args, '--retry']).ended).toMatchObject({ code: 0 });
  expect(shop.orders.sort()).toEqual(['007', '=1+1 & {{ name }}', 'Added', 'Outage', 'Refused']);
  const other = await shop.batch(['--task', 'Cancel {{ name }}']).ended;
  expect(other).toMatchObject({ code: 2, stderr: expect.stringContaining('is from another task') });
});

test('a kill and torn files lose no result, and the row under way is resumed rather than sent again', async () => {
  const shop = await openShop({ 'rows.csv': 'name\nAda\nBob\nCy\n' });
  shop.ordered = (name) => name === 'Bob' && never();
  const killed = shop.batch(['--concurrency', '1']);
  await until(() => expect(shop.orders).toContain('Bob'));
  expect(shop.answers()).toEqual(['No. Ada.']);
  expect(await shop.batch().ended).toMatchObject({ code: 2, stderr: expect.stringContaining('Another batch') });
  killed.child.kill('SIGKILL');
  await killed.ended;
  appendFileSync(join(shop.cwd, 'out.csv'), 'Bob,do');
  appendFileSync(join(shop.cwd, 'out.csv.ledger'), '{"type":"ended","ke');

  expect(await shop.batch().ended).toMatchObject({ code: 0 });
  expect(shop.answers()).toEqual(['No. Ada.', 'Perhaps sent', 'No. Cy.']);
  expect(shop.orders).toEqual(['Ada', 'Bob', 'Cy']);
});

test.runIf(existsSync('/dev/full'))('a full disk stops the batch, and its finished rows are kept', async () => {
  const shop = await openShop({ 'rows.csv': 'name\nAda\nBob\n' });
  const out = join(shop.cwd, 'out.csv');
  shop.ordered = () => {
    rmSync(out);
    symlinkSync('/dev/full', out);
  };
  const full = await shop.batch(['--concurrency', '1']).ended;
  expect(full).toMatchObject({ code: 2, stderr: expect.stringContaining('the disk is full') });
  expect(shop.orders).toEqual(['Ada']);
  expect(shop.answers()).toEqual(['No. Ada.']);
});

test('the rate and the budget hold for all rows together', async () => {
  const shop = await openShop({ 'rows.jsonl': '{"name": 1.10}\n{"name": "Bob"}\n{"name": "Cy"}\n' });
  const asked = [];
  // A token of output costs a dollar, and the reply has 10.
  shop.reply = () => asked.push(performance.now()) && action('done({"mugs": 2})').padEnd(40);
  writeFileSync(join(shop.cwd, 'schema.json'), '{"properties": {"mugs": {"type": "number"}}}');
  const args = ['--price', '0,1000000', '--schema', 'schema.json', '--concurrency'];
  const stopped = await shop.batch([...args, '1', '--budget', '10']).ended;
  expect(stopped).toMatchObject({ code: 1, stderr: expect.stringContaining('Stopped at the budget of $10.') });
  expect(shop.results()).toMatchObject([{ name: '1.10', mugs: '2', cost: '10' }]);

  const began = performance.now();
  expect(await shop.batch([...args, '2', '--budget', '30', '--rate', '40']).ended).toMatchObject({ code: 0 });
  expect(asked).toHaveLength(3);
  expect(asked[2] - began).toBeGreaterThan(1500);
});

test('a script needs no model until it no longer fits, and then only one row pays', async () => {
  const shop = await openShop({ 'rows.csv': 'name\nAda\nBob\nCy\n', 'order.py': ORDER_SCRIPT });
  shop.ordered = () => {
    shop.button = 'Place order';
  };
  const { code, stderr } = await shop.batch(['--script', 'order.py', '--concurrency', '1']).ended;
  expect({ code, stderr }).toMatchObject({ code: 0, stderr: expect.stringContaining('Row 3 mended the script') });
  expect(shop.orders).toEqual(['Ada', 'Bob', 'Cy']);
  expect(shop.answers()).toEqual(['No. Ada.', 'No. Bob.', 'No. Cy.']);
  expect(new Set(shop.model.prompts.map(nameIn))).toEqual(new Set(['Bob']));
});

test('a script that no row can run stops the batch, and the corrected one then does every row', async () => {
  const faulty = `${ORDER_SCRIPT}\ncollect_table()\n`;
  const shop = await openShop({ 'rows.csv': 'name\nAda\nBob\n', 'faulty.py': faulty, 'order.py': ORDER_SCRIPT });
  const { code, stderr } = await shop.batch(['--script', 'faulty.py', '--concurrency', '1']).ended;
  expect({ code, stderr }).toMatchObject({ code: 2, stderr: expect.stringContaining('in a batch, --collect') });
  expect(stderr).not.toContain('Row 3');
  expect(await shop.batch(['--script', 'order.py', '--retry']).ended).toMatchObject({ code: 0 });
  expect(shop.orders.toSorted()).toEqual(['Ada', 'Bob']);
}, 180_000);

test.each([
  [['--task', 'Order for {{ nmae }}'], 'no column "nmae". Did you mean "name"?'],
  [['--script', 'order.py'], 'no column "names". Did you mean "name"?'],
  [['--url', '{{ name }}'], 'only an http or https address', 1],
  [['--allow-host', 'shop.test'], 'Row 2 failed: Cannot open', 1],
  [['--out', 'mine.csv'], 'mine.csv exists'],
  [['--instruments', 'absent'], 'instruments folder'],
])('%j is refused, and no row is done', async (args, fault, code = 2) => {
  const script = ORDER_SCRIPT.replace(/\bname\b/g, 'names');
  const shop = await openShop({ 'rows.csv': 'name\nabout:blank\n', 'mine.csv': 'keep me', 'order.py': script });
  expect(await shop.batch(args).ended).toMatchObject({ code, stderr: expect.stringContaining(fault) });
  expect([shop.orders, shop.read('mine.csv')]).toEqual([[], 'keep me']);
});

test('a long batch moves to a fresh browser, and the old one ends only after its last row', async () => {
  const names = Array.from({ length: 210 }, (_, row) => `N${row}`);
  const shop = await openShop({ 'rows.csv': ['name', ...names].join('\n'), 'order.py': ORDER_SCRIPT });
  const TMPDIR = tempDir();
  const browsers = () => readdirSync(TMPDIR).filter((name) => name.startsWith('errand-browser-'));
  const seen = {};
  shop.ordered = async (name) => {
    if (name === 'N199') await until(() => expect(shop.orders).toContain('N200'));
    if (name === 'N209') await until(() => expect(browsers()).toHaveLength(1));
    seen[name] ??= browsers();
  };
  const ended = await shop.batch(['--script', 'order.py', '--no-heal', '--json'], { env: { TMPDIR } }).ended;
  expect(JSON.parse(ended.stdout)).toMatchObject({ done: 210 });
  expect(shop.orders.toSorted()).toEqual(names.toSorted());
  expect(seen.N199).toEqual(expect.arrayContaining([...seen.N0, ...seen.N209]));
  expect(seen.N209).not.toEqual(seen.N0);
  expect(browsers()).toEqual([]);
});
