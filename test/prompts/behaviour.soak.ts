import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { mergeRule } from '../../src/extensions/behaviour/merge-rule.ts';
import { errand, tempDir } from '../support/cli.ts';
import { mockModel } from '../support/mock-model.ts';

const RULES = '# Mine\n\n- Give distances in miles.\n- Keep every receipt,\n  as a PDF.\n';

async function setUp(files, ...replies) {
  const home = tempDir(files);
  const model = await mockModel(replies.map((reply) => JSON.stringify(reply)));
  onTestFinished(model.close);
  const behaviour = (...args) => errand(['behaviour', ...args], { env: { ERRAND_HOME: home } });
  const path = join(home, 'behaviour.md');
  return {
    path,
    model,
    behaviour,
    add: (rule) => behaviour('add', rule, ...model.args),
    saved: () => readFileSync(path, 'utf8'),
  };
}

test('the first rule adds to the defaults, and undo takes it away', async () => {
  const { add, behaviour, path, saved } = await setUp({}, { replaces: [], rule: 'Something else.' });
  const defaults = (await behaviour('show')).stdout;
  expect(await add('Sign as {{ Ann }}.')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('+- Sign as {{ Ann }}.'),
  });
  expect(saved()).toBe('- Sign as {{ Ann }}.\n');
  expect((await behaviour('show')).stdout).toBe(`${defaults}- Sign as {{ Ann }}.\n`);
  expect(JSON.parse((await behaviour('history', '--json')).stdout)).toMatchObject([{ rule: 'Sign as {{ Ann }}.' }]);
  expect((await behaviour('undo')).stdout).toContain('-- Sign as {{ Ann }}.');
  expect(existsSync(path)).toBe(false);
  expect(await behaviour('undo')).toMatchObject({ code: 2, stderr: expect.stringContaining('nothing to undo') });
});

test('a rule replaces the one it contradicts, and undo keeps a later manual edit', async () => {
  const rule = 'Give distances in kilometres.';
  const windows = Buffer.from(`\ufeff${RULES.replaceAll('\n', '\r\n')}`, 'utf16le');
  const { add, behaviour, model, path, saved } = await setUp({ 'behaviour.md': windows }, { replaces: [1], rule });
  await add(rule);
  expect(model.prompts[0]).toContain('2. Keep every receipt, as a PDF.');
  expect(saved()).toBe(RULES.replace('miles', 'kilometres'));
  expect((await add(rule.toUpperCase())).stderr).toContain('there already');
  appendFileSync(path, '- Added later.\n');
  await behaviour('undo');
  expect(saved()).toBe(`${RULES}- Added later.\n`);
});

test('a merge that loses an unrelated rule is refused, and --as-is needs no model', async () => {
  const rule = 'Give distances in kilometres.';
  const { add, behaviour, saved } = await setUp({ 'behaviour.md': RULES }, { replaces: [1, 2], rule });
  expect(await add(rule)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('unrelated rule "Keep every receipt'),
  });
  expect(saved()).toBe(RULES);
  await behaviour('add', '--as-is', 'Be\u{e0041} brief.');
  expect(saved()).toBe(`${RULES}- Be brief.\n`);
});

test('--replace puts a rule in place of the one that the user names', async () => {
  const { behaviour, saved } = await setUp({ 'behaviour.md': RULES });
  expect(await behaviour('add', 'Go metric.', '--replace', 'e')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('More than one'),
  });
  await behaviour('add', 'Go metric.', '--replace', 'MILES');
  expect(saved()).toBe(RULES.replace('Give distances in miles.', 'Go metric.'));
});

/** With a model that always says that the old rule is replaced, and gives this wording. */
const merged = (old, rule, wording = rule) =>
  mergeRule(`- ${old}\n`, rule, async () => ({ replaces: [1], rule: wording }));

test.each([
  ['Give distances in miles.', 'Give distances in kilometres.'],
  ['Answer in German.', 'Answer in French.'],
  ['Use metric units.', 'Use imperial units.'],
  ['Never spend more than 50 euros.', 'Never spend more than 80 euros.'],
  ['Always choose express delivery.', 'Never choose express delivery.'],
  ['Keep receipts.', 'Keep all receipts and invoices.'],
])('"%s" may give way to "%s"', async (old, rule) => {
  expect(await merged(old, rule, 'Something else.')).toBe(`- ${rule}\n`);
});

test.each([
  ['Never book a hotel without breakfast.', 'Never book a hotel without parking.'],
  ['Never open spam.', 'Never open attachments.'],
  ['Always ask before paying.', 'Always ask before deleting.'],
  ['Keep receipts.', 'Keep invoices.'],
  ['Give distances in miles.', 'Give weights in kilograms.'],
  ['Pay by card on shop.test.', 'Pay by card on books.test.'],
  ['Pay by card.', 'Never pay by card on books.test.'],
  ['Give distances in miles and keep receipts.', 'Give distances in kilometres.'],
])('whatever the model says, "%s" is not lost to "%s"', async (old, rule) => {
  await expect(merged(old, rule)).rejects.toThrow(/refused.*would lose/);
});

test("the model's wording counts only if it adds to the user's just what an old rule still says", async () => {
  const [old, rule] = ['Give distances in miles and keep receipts.', 'Give distances in kilometres.'];
  const joined = 'Give distances in kilometres and keep receipts.';
  expect(await merged(old, rule, joined)).toBe(`- ${joined}\n`);
  for (const wording of [
    joined.replace('keep', 'never keep'),
    `${joined} Tip well.`,
    joined.replace('and', 'and miles and'),
  ]) {
    await expect(merged(old, rule, wording)).rejects.toThrow('refused');
  }
});

test.each([
  [{}, ' ', 'The rule is empty'],
  [{}, 'x'.repeat(1001), 'over the limit of 1,000 characters'],
  [{ 'behaviour-history.json': '{"version": 2}' }, 'Be brief.', 'from a newer Errand'],
  [{ 'behaviour-history.json': '{"ver' }, 'Be brief.', 'is damaged'],
])('bad input %# changes nothing', async (files, rule, fault) => {
  const { behaviour, saved } = await setUp({ 'behaviour.md': RULES, ...files });
  expect(await behaviour('add', '--as-is', rule)).toMatchObject({ code: 2, stderr: expect.stringContaining(fault) });
  expect(saved()).toBe(RULES);
});
