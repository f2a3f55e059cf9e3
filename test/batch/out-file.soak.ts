import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { printXlsx } from '../../src/batch/results/print-xlsx.ts';
import { readTable } from '../../src/batch/rows/read-table.ts';
import { action } from '../support/mock-model.ts';
import { nameIn } from '../support/shop.js';
import { HEADER, workbook } from '../support/workbook.js';
import { openShop } from './rig.ts';

async function quickShop(files) {
  const shop = await openShop(files);
  shop.reply = (prompt) => action(`done("${nameIn(prompt)}")`);
  shop.write = (name, content) => writeFileSync(join(shop.cwd, name), content);
  return shop;
}

const grid = (records) => [Object.keys(records[0]), ...records.map(Object.values)];
const WRITERS = {
  csv: (records) =>
    `\ufeff${grid(records)
      .map((cells) => `${cells.join(';')}\r\n`)
      .join('')}`,
  xlsx: (records) => printXlsx(grid(records)),
  jsonl: (records) => records.map((record) => `${JSON.stringify(record)}\n`).join(''),
};

test.each(Object.keys(WRITERS))(
  'what the user adds to a .%s output stays there',
  async (format) => {
    const shop = await quickShop({ 'rows.csv': 'name\nAda\nBob\n' });
    const out = join(shop.cwd, `out.${format}`);
    const records = async () => (await readTable(out, ['answer'])).rows.map(({ values }) => values);
    const batch = () => shop.batch(['--out', out]).ended;
    await batch();
    const [ada, bob] = await records();
    const edited = Buffer.from(
      await WRITERS[format]([
        { note: '=1+1', ...bob, answer: 'Robert' },
        { note: 'paid', ...ada },
      ]),
    );
    writeFileSync(out, edited);
    chmodSync(out, 0o600);
    if (format === 'csv') expect([(await batch()).code, readFileSync(out)]).toEqual([0, edited]);

    shop.write('rows.csv', 'name\nCy\nAda\nBob\n');
    expect(await batch()).toMatchObject({ code: 0, stderr: expect.stringContaining(`out.edited.${format}`) });
    expect((await records()).map(({ answer, note = '' }) => `${answer} ${note}`)).toEqual([
      'Cy ',
      'Ada paid',
      'Bob =1+1',
    ]);
    const copy = join(shop.cwd, `out.edited.${format}`);
    expect(readFileSync(copy)).toEqual(edited);
    expect([out, copy].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
    expect(readdirSync(shop.cwd).filter((name) => name.includes('edited'))).toHaveLength(1);
  },
  180_000,
);

test('a column that is added while the batch runs stays, and --fresh loses nothing by failing', async () => {
  const shop = await quickShop({ 'rows.csv': 'name\nAda\nBob\n' });
  shop.reply = (prompt) => {
    if (nameIn(prompt) === 'Bob') shop.write('out.csv', shop.read().replaceAll('\n', ',mine\n'));
    return action('done("ok")');
  };
  await shop.batch(['--concurrency', '1']).ended;
  expect(shop.results().map(({ mine }) => mine)).toEqual(['mine', '']);

  const before = shop.read();
  shop.reply = () => action('fail("Closed")');
  expect((await shop.batch(['--fresh']).ended).stderr).toContain('out.previous.csv');
  expect([shop.read('out.previous.csv'), shop.answers()]).toEqual([before, ['Closed', 'Closed']]);
  shop.reply = () => action('done("ok")');
  await shop.batch(['--fresh']).ended;
  expect(existsSync(join(shop.cwd, 'out.previous-2.csv'))).toBe(false);

  symlinkSync('rows.csv', join(shop.cwd, 'link.csv'));
  expect((await shop.batch(['--out', 'link.csv', '--fresh']).ended).stderr).toContain('would replace rows.csv');
}, 180_000);

test('a row that is resumed brings its new result to an edited output', async () => {
  const shop = await quickShop({ 'rows.csv': 'name\nAda\n' });
  const { reply } = shop;
  shop.reply = () => undefined;
  await shop.batch().ended;
  shop.write('out.csv', shop.read().replaceAll('\n', ',mine\n'));
  shop.reply = reply;
  await shop.batch().ended;
  expect(shop.results()).toMatchObject([{ status: 'done', mine: 'mine' }]);
}, 180_000);

test('only the rows that a workbook shows are run, and the others are counted', async () => {
  const filtered = (shown) => {
    const row = (name, at) => `<row${at === shown ? '' : ' hidden="1"'}><c r="B1" t="str"><v>${name}</v></c></row>`;
    return workbook({ People: HEADER + ['Ann', 'Bob', 'Ann'].map(row).join('') });
  };
  const shop = await quickShop({ 'rows.xlsx': filtered(0) });
  const { stdout, stderr } = await shop.batch(['--json']).ended;
  expect([JSON.parse(stdout), shop.answers()]).toMatchObject([{ rows: 1, done: 1, hidden: 2 }, ['Ann']]);
  expect(stderr).toContain('Leaving out 2 rows');
  shop.write('rows.xlsx', filtered(2));
  await shop.batch().ended;
  expect(shop.answers()).toEqual(['Ann', 'Ann']);
}, 180_000);

test('a row whose formula was never worked out fails, and is not run as 0', async () => {
  const rows = '<row><c r="B1"><f>A1*2</f><v>0</v></c></row><row><c r="B1" t="str"><v>Ann</v></c></row>';
  const shop = await quickShop({ 'rows.xlsx': workbook({ People: HEADER + rows }, '', 'fullCalcOnLoad="1"') });
  expect((await shop.batch().ended).code).toBe(1);
  expect(shop.answers()).toEqual([expect.stringContaining('formula with no value'), 'Ann']);
}, 180_000);
