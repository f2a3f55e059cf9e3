import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { printXlsx } from '../../src/batch/results/print-xlsx.ts';
import { readTable } from '../../src/batch/rows/read-table.ts';
import { errand, tempDir } from '../support/cli.ts';
import { HEADER, workbook } from '../support/workbook.js';

const folder = tempDir();

function read(content, wanted = ['name', 'sku'], sheet = undefined) {
  writeFileSync(join(folder, 'rows'), content);
  return readTable(join(folder, 'rows'), wanted, sheet);
}

const cellsOf = async (...args) =>
  (await read(...args)).rows.map(({ values, fault }) => fault ?? Object.values(values));

test.each([
  ['a BOM and CRLF', '\ufeffname,sku\r\n"Zoë, Jr.",007\r\n'],
  ['semicolons', 'name;sku\nZoë, Jr.;007'],
  ['UTF-16 with tabs', Buffer.from('\ufeffname\tsku\nZoë, Jr.\t007', 'utf16le')],
  ['Windows-1252', Buffer.from('name;sku\nZoë, Jr.;007', 'latin1')],
  ['a declared delimiter', 'sep=|\nname|sku\nZoë, Jr.|007'],
  ['titles, gaps and a repeated header', 'Orders, March, 2024\n\n,Name ,SKU,\n,,,\n,Name ,SKU,\n,"Zoë, Jr.",007,\n'],
  ['spaces after commas', 'name, sku\n"Zoë, Jr.", "007"'],
  ['protected zeros in a fence', '```csv\nname;sku\nZoë, Jr.;="007"\n```\n'],
  ['JSON Lines', '\n{"name": "Zoë, Jr.", "sku": "007"}\r\n'],
  ['a comment and last commas', '[{"name": "Zoë, Jr.", // who\n"sku": "007",},]'],
  ['a JSON list', '[\n{"name": "Zoë, Jr.",\n "sku": "007"}]'],
])('rows with %s', async (_, content) => {
  expect(await cellsOf(content)).toEqual([['Zoë, Jr.', '007']]);
});

test.each([
  ['utf-8', 'The fee is £20 for each of the members who are in the club.'],
  ['utf-8', 'é'],
  ['windows-1252', 'Søren'],
  ['windows-1252', 'Grüße'],
  ['windows-1252', '“5 €” – it’s'],
  ['utf-16le', 'a'],
  ['shift_jis', '山田太郎さんは東京都の港区にいます'],
])('a short file in %s is read right: %s', async (encoding, name) => {
  expect(await cellsOf(iconv.encode(`name\n${name}`, encoding), ['name'])).toEqual([[name]]);
});

test('a workbook keeps the texts that its writer would drop or trip over', async () => {
  const rows = [
    ['constructor', '__proto__'],
    ['bell\x07', 'lost\ufffd'],
    ['=1+1', '007'],
  ];
  expect(await cellsOf(await printXlsx([['name', 'sku'], ...rows]))).toEqual(rows);
});

test('a single column keeps its commas, and JSON its digits', async () => {
  expect(await cellsOf('name\nLovelace, Ada\na;b', ['name'])).toEqual([['Lovelace, Ada'], ['a;b']]);
  expect(
    await cellsOf('{"name": 12345678901234567890, "sku": 1.10, "more": [1.10, 12345678901234567890], "none": NaN}'),
  ).toEqual([['12345678901234567890', '1.10', '[1.10,12345678901234567890]', '']]);
});

test('a bad row is marked, and its neighbours are read', async () => {
  expect(await cellsOf('name,sku\n,kg\nAda,1\nBob,2\nCy,3,4\nTotal,6')).toEqual([
    expect.stringContaining('units'),
    ['Ada', '1'],
    ['Bob', '2'],
    expect.stringContaining('3 cells'),
    expect.stringContaining('totals'),
  ]);
  expect(await cellsOf('{"name": "Ada"\n{"name": "Bob"}')).toEqual([expect.stringContaining('not JSON'), ['Bob']]);
});

test("a workbook's cells are read as they are shown, from the sheet that has the columns", async () => {
  const row = (...cells) =>
    `<row>${cells.map(([style, value], at) => `<c ${at ? '' : 'r="B1"'} s="${style}"><v>${value}</v></c>`).join('')}</row>`;
  const failed = '<row><c r="B1" t="e"><v>#REF!</v></c></row>';
  const orders =
    HEADER + row([1, 501], [2, 45356]) + row([4, '4.006381333931E12'], [3, 45356]) + row([0, 0.1 + 0.2]) + failed;
  const book = workbook({ Notes: row([0, 1]), Orders: orders, Later: HEADER + row([0, 7], [0, 8]) });
  expect(await cellsOf(book)).toEqual([
    ['00501', '2024-03-05'],
    ['4006381333931', '05.03.2024'],
    ['0.3', ''],
    expect.stringContaining('formula with no value'),
  ]);
  expect((await read(book, ['name'], 'later')).rows).toEqual([{ number: 4, values: { name: '7', sku: '8' } }]);
  expect(await cellsOf(workbook({ Mac: HEADER + row([2, 43894]) }, 'date1904="1"'))).toEqual([['2024-03-05', '']]);
  await expect(read(book, [], 'Order')).rejects.toThrow('Did you mean "Orders"?');
});

test('a formula that was never worked out is no 0, and one that was may be', async () => {
  const rows = [
    '<f>A1*2</f><v>0</v>',
    '<f t="array" ref="B5:B6">A1:A2</f><v>0</v>',
    '<v>0</v>',
    '<v>0</v>',
    '<f>A1</f><v>7</v>',
  ];
  const sheets = { Sums: HEADER + rows.map((cell) => `<row><c r="B1">${cell}</c></row>`).join('') };
  const none = expect.stringContaining('formula with no value');
  expect(await cellsOf(workbook(sheets, '', 'fullCalcOnLoad="1"'))).toEqual([none, none, none, ['0', ''], ['7', '']]);
  expect((await cellsOf(workbook(sheets))).map(([name]) => name)).toEqual(['0', '0', '0', '0', '7']);
});

test.each([
  ['', 'it is empty'],
  ['name,sku\n"Ada,1\nBob,2', 'a quote in row 2 is never closed'],
  ['name,sku,name\n1,2,3', 'two columns are named "name"'],
  [Buffer.from('d0cf11e0a1b1', 'hex'), 'old .xls'],
  [workbook({ Cut: HEADER }).slice(0, 200), 'damaged'],
  [`name,sku\n${'a,1\n'.repeat(100_001)}`, 'limit of 100,000 rows'],
])('an unreadable file is refused with its cause (%#)', async (content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
});

test('any text comes back as it was written, from each format', async () => {
  const piece = fc.constantFrom(',', ';', '\t', '"', "'", '\n', ' ', '0', '1.0', 'é', '😀', '<&', '_x0041_', '\\', '{');
  const cell = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(''));
  const table = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(table, fc.constantFrom(',', ';', '\t'), async (pairs, delimiter) => {
    const rows = pairs.map(([name, sku]) => [`${name}.`, sku]);
    const grid = [['name', 'sku'], ...rows];
    const lines = rows.map(([name, sku]) => JSON.stringify({ name, sku })).join('\n');
    for (const content of [Papa.unparse(grid, { delimiter }), await printXlsx(grid), lines]) {
      expect((await read(content)).rows.map(({ values }) => Object.values(values))).toEqual(rows);
    }
  });
  await fc.assert(property, { seed: 11, numRuns: 100 });
});

test('--dry-run shows what each row would do', async () => {
  const cwd = tempDir({
    'rows.xlsx': await printXlsx([
      ['First name', 'City'],
      ['A&B $&', 'x'],
      ['', 'y'],
    ]),
  });
  const work = ['--task', 'Greet {{first_name}} in {{ tone }}', '--url', 'http://127.0.0.1/?q={{ First name }}'];
  const { stdout } = await errand(['batch', 'rows.xlsx', ...work, '--set', 'tone=verse', '--dry-run'], { cwd });
  expect(stdout.trim().split('\n')).toEqual([
    'Row 2: Greet A&B $& in verse (at http://127.0.0.1/?q=A%26B%20%24%26)',
    'Row 3 cannot run: Every column that is used is empty in it.',
  ]);
});
