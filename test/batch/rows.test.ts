import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import iconv from 'iconv-lite';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { printXlsx } from '../../src/batch/results/print-xlsx.ts';
import { readTable } from '../../src/batch/rows/read-table.ts';
import { escapeFormula, printCsvRow } from '../../src/core/print-csv.ts';
import { decodeText } from '../../src/util/files.ts';
import { errand, tempDir } from '../support/cli.ts';
import { HEADER, workbook } from '../support/workbook.js';

const folder = tempDir();

function read(content, wanted = ['name', 'sku'], sheet = undefined, encoding = undefined) {
  writeFileSync(join(folder, 'rows'), content);
  return readTable(join(folder, 'rows'), wanted, { sheet, encoding });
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
  ['a Markdown table', 'Here they are:\n\n| name | sku |\n|:--|--:|\n| Zoë, Jr.  | 007 |\n\nAnything else?\n'],
  ['a Markdown table with no outer bars', 'name | sku\n--- | ---\nZoë, Jr. | 007'],
  ['a rule under the header', 'name;sku\n----;---\nZoë, Jr.;007'],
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
  ['shift_jis', '山田'],
  ['windows-1251', 'Иван'],
  ['windows-1250', 'Dvořák Plzeň'],
  ['gbk', '张三 北京 李四 上海'],
  ['euc-kr', '김철수'],
])('a short file in %s is read right: %s', async (encoding, name) => {
  expect(await cellsOf(iconv.encode(`name\n${name}`, encoding), ['name'])).toEqual([[name]]);
});

test('valid UTF-8 and text with a BOM are never misread', () => {
  const lure = fc.constantFrom('', 'BM', '+ZeVnLIqe-', '~{abc~}', '\x1b$B', '<meta charset="windows-1251">', 'Ã©');
  const text = fc.tuple(lure, fc.string({ unit: 'grapheme' })).map((parts) => `${parts.join('')}.`);
  const property = fc.property(text, (text) => {
    expect(decodeText(Buffer.from(text))).toBe(text);
    for (const encoding of ['utf-8', 'utf-16le', 'utf-16be', 'utf-32le']) {
      expect(decodeText(iconv.encode(text, encoding, { addBOM: true }))).toBe(text);
    }
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
  expect(decodeText(Buffer.from(`${'a'.repeat(300_000)}é`)).at(-1)).toBe('é');
});

test('a batch names an encoding other than UTF-8, and --encoding overrules it', async () => {
  const cwd = tempDir({ 'rows.csv': iconv.encode('name\nИван\n', 'windows-1251') });
  const batch = (...args) => errand(['batch', 'rows.csv', '--task', 'Greet {{ name }}', '--dry-run', ...args], { cwd });
  expect(await batch()).toMatchObject({
    stdout: 'Row 2: Greet Иван\n',
    stderr: expect.stringContaining('as Windows-1251, which gives "Иван"'),
  });
  expect(await batch('--encoding', 'latin1')).toMatchObject({ stdout: 'Row 2: Greet Èâàí\n', stderr: '' });
  const latin = Buffer.from('name\nAda\nZoë', 'latin1');
  await expect(read(latin, ['name'], undefined, 'utf-8')).rejects.toThrow('line 3 is not valid utf-8');
});

test.each([
  ['"Big" Joe', '"Big" Joe'],
  ['"Big" Joe "the Hat"', '"Big" Joe "the Hat"'],
  ['"Smith, Jr." Joe', '"Smith, Jr." Joe'],
  ['"Joe "Big" Smith"', 'Joe "Big" Smith'],
  ['"5" nail"', '5" nail'],
  ['Joe "Big" Smith', 'Joe "Big" Smith'],
  ["'=1+1", '=1+1'],
  ["'tis", "'tis"],
])('the cell %s is read as %s', async (cell, value) => {
  expect(await cellsOf(`name,sku\n${cell},1\n"Bob",2`)).toEqual([
    [value, '1'],
    ['Bob', '2'],
  ]);
});

test('our own CSV gives back the values that it was written from', async () => {
  const cell = fc.string({ unit: fc.constantFrom(..."'=+-@ 1a"), maxLength: 4 }).map((text) => `${text}.`);
  const property = fc.asyncProperty(cell, cell, async (...row) => {
    expect(await cellsOf(`name,sku\n${printCsvRow(row)}`)).toEqual([row]);
  });
  await fc.assert(property, { seed: 3, numRuns: 200 });
});

test('totals are no tasks, nor is the footer below them', async () => {
  const [totals, footer] = [expect.stringContaining('totals'), expect.stringContaining('footer')];
  const text = 'name,sku\nAda,1\nSubtotal,1\nTotal Gym,2\nTotal:,3 EUR\n\n"Printed by Maya, 5 March"\nPage 1 of 1,';
  expect(await cellsOf(text)).toEqual([['Ada', '1'], totals, ['Total Gym', '2'], totals, footer, footer]);
  expect(await cellsOf('name,sku\nTotal,1\nShell,2\nAral,')).toEqual([
    ['Total', '1'],
    ['Shell', '2'],
    ['Aral', ''],
  ]);
});

test.each([
  ['0.00;[Red]0.00', '-5.50'],
  ['0.00;-0.00', '-5.50'],
  ['0.00;(0.00)', '(5.50)'],
  ['0.00;', '-5.5'],
])('a negative number in the format %s keeps its sign', async (pattern, shown) => {
  const parts = unzipSync(workbook({ Sums: `${HEADER}<row><c r="B1" s="1"><v>-5.5</v></c></row>` }));
  const styles = Object.keys(parts).find((name) => name.includes('look'));
  parts[styles] = strToU8(strFromU8(parts[styles]).replace('"00000"', `"${pattern}"`));
  expect(await cellsOf(zipSync(parts))).toEqual([[shown, '']]);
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
  ['name,sku\n"Ada,1\nBob,"x"', 'a quote in row 2'],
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
    for (const content of [
      Papa.unparse(
        grid.map((row) => row.map(escapeFormula)),
        { delimiter },
      ),
      await printXlsx(grid),
      lines,
    ]) {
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
