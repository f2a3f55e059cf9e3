import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Results } from '../../src/batch/results/results.ts';
import { failure } from '../../src/batch/row-runner.ts';
import { readSheet } from '../../src/batch/work.ts';
import { SILENT } from '../../src/core/reporter.ts';
import { tempDir } from '../support/cli.ts';
import { openClub } from './club.ts';

test('--retry with a script that has gained a column sends nothing again that did or may have arrived', async () => {
  const club = await openClub('name\nAda\nBob\n', { isPublic: true });
  club.answer = (name, response) => name === 'Bob' && response.writeHead(500).end('It broke');
  expect(await club.batch()).toMatchObject({ code: 1, done: 1, mayHaveActed: [3] });

  const script = join(club.cwd, 'book.py');
  const seats = 'seats = "1"\ntype(control("textbox", "Seats"), seats)\n';
  writeFileSync(script, readFileSync(script, 'utf8').replace('type(', `${seats}type(`));
  writeFileSync(join(club.cwd, 'rows.csv'), 'seats,name\n4,Cy\n2,Ada\n3,Bob\n');
  club.answer = () => {};
  expect(await club.batch(['--retry'])).toMatchObject({
    done: 2,
    mayHaveActed: [4],
    stderr: expect.stringContaining('--resend'),
  });
  expect(club.booked).toEqual(['Ada', 'Bob', 'Cy4']);
  expect(readFileSync(join(club.cwd, 'out.csv'), 'utf8')).toMatch(/mayHaveActed[\s\S]*Bob,.*may have taken effect/);

  expect(await club.batch(['--resend', '4'])).toMatchObject({ code: 0, done: 3 });
  expect(club.booked).toEqual(['Ada', 'Bob', 'Cy4', 'Bob3']);
});

test('a batch that is signed out signs in again through its script, and does each row once', async () => {
  const club = await openClub('name\nAda\nBob\n');
  club.lasts = 1;
  expect(await club.batch(['--sign-in', 'sign-in.py'])).toMatchObject({ code: 0, done: 2 });
  expect([club.booked, club.sessions.size]).toEqual([['Ada', 'Bob'], 2]);
});

/** Marks every row that is left as done, and gives their numbers. */
async function doRows(folder, [rows, task, set = {}], keeping = {}) {
  const [path, work] = [join(folder, 'rows.csv'), { task }];
  writeFileSync(path, rows);
  const sheet = await readSheet(work, { path, set }, SILENT);
  const out = join(folder, 'out.csv');
  const results = await Results.open(work, sheet, {
    out,
    home: folder,
    retry: true,
    reporter: SILENT,
    onResult() {},
    ...keeping,
  });
  const left = results.begin();
  for (const row of left) {
    results.began(row, row.key);
    results.add(row, { ...failure('', row.key), status: 'done' });
  }
  await results.close();
  return left.map(({ number }) => number);
}

test.each([
  ['gains a column', ['a,b\nx,\ny,', '{{a}}'], ['a,b\nz,0\ny,1\nx,2', '{{a}} {{b}}'], [2]],
  ['loses a column', ['a,b\nx,1\nx,2', '{{a}} {{b}}'], ['a\nx\nx\nx', '{{a}}'], [4]],
  ['uses another column', ['a,b\nx,1', '{{a}}'], ['a,b\ny,1\nx,1', '{{b}}'], [2]],
  ['has its column renamed', ['a\nx', '{{a}}'], ['who\ny\nx', '{{who}}'], [2]],
  ['gains a value for all', ['a\nx', '{{a}}'], ['a\nx', '{{a}} {{b}}', { b: '1' }], []],
  ['tells equal rows apart', ['a,b\nx,1', '{{a}}'], ['a,b\nx,2\nx,1', '{{a}} {{b}}'], [2]],
  ['gets another value for all', ['a\nx', '{{a}} {{b}}', { b: '1' }], ['a\nx', '{{a}} {{b}}', { b: '2' }], [2]],
  ['stays, but a value is edited', ['a,b\nx,1', '{{a}} {{b}}'], ['a,b\nx,2', '{{a}} {{b}}'], [2]],
])('when the work %s, only new rows are done', async (_, before, after, expected) => {
  const folder = tempDir();
  await doRows(folder, before);
  expect(await doRows(folder, after)).toEqual(expected);
  expect(await doRows(folder, after)).toEqual([]);
  expect(await doRows(folder, before)).toEqual([]);
});

test('a released ledger knows its rows after a column is gained, and its failed send is left alone', async () => {
  const ledger = readFileSync(new URL('../released/f324a6c/project/orders.csv.ledger', import.meta.url), 'utf8');
  const evidence = { sent: [{ step: 1, method: 'POST', url: 'http://shop.test/', status: null }], seen: [] };
  const failed = ledger.replace('"status":"done"', `"status":"failed","evidence":${JSON.stringify(evidence)}`);
  const folder = tempDir({ 'out.csv': '', 'out.csv.ledger': failed });
  expect(await doRows(folder, ['name,mugs\nOmar,1\nInes,2\nTom,3', '{{name}} {{mugs}}'])).toEqual([4]);
  expect(readFileSync(join(folder, 'out.csv'), 'utf8')).toMatch(/Ines,2,failed,.*may have taken effect/);
});
