import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import Database from 'libsql';
import { beforeAll, expect, test } from 'vitest';
import { errand, ROOT, tempDir } from '../support/cli.ts';

const made = (name) => readFileSync(join(ROOT, 'test/memory/documents', name));
const NAMES = ['policy.docx', 'prices.xlsx', 'launch.pptx', 'cjk.pdf', 'claim.pdf'];

/** Its directory says that the part unpacks to one byte. */
function bomb(name) {
  const zip = Buffer.from(zipSync({ [name]: Buffer.alloc(101e6, ' ') }, { level: 1 }));
  zip.writeUInt32LE(1, zip.lastIndexOf(name) - 22);
  return zip;
}

const home = tempDir();
const cwd = tempDir({
  ...Object.fromEntries(NAMES.map((name) => [name, made(name)])),
  'old.doc': 'x',
  'photo.jpg': 'x',
  '~$policy.docx': 'x',
  'torn.docx': made('policy.docx').subarray(0, 5000),
  'locked.xlsx': Buffer.from('d0cf11e0a1b11ae1', 'hex'),
  'sheet.pptx': made('prices.xlsx'),
  'bomb.docx': bomb('word/document.xml'),
});
const knowledge = (...args) =>
  errand(['knowledge', ...args, '--embeddings', 'none', '--json'], { cwd, env: { ERRAND_HOME: home } });

function inStore(work) {
  const database = new Database(join(home, 'knowledge/default.db'));
  try {
    return work(database);
  } finally {
    database.close();
  }
}

let added;
let passages;
beforeAll(async () => {
  added = await knowledge('add', '.');
  passages = inStore((database) => database.prepare('SELECT owner, text, data FROM entries').all());
});

const textAt = (file, place) =>
  passages
    .flatMap(({ owner, text, data }) => (owner.endsWith(file) && JSON.parse(data).place === place ? text : []))
    .join('\n');

test.each([
  ['policy.docx', undefined, ['140 euros', '& no more <really>', 'Tromsø | 61', 'Agreed with the auditor.']],
  ['policy.docx', 'header and footer', ['extension 4471']],
  ['prices.xlsx', 'sheet Prices, row 4', ['Article: Kettle; Code: 00042; Price: 19.90; Since: 2026-03-01']],
  ['prices.xlsx', 'sheet Depots, row 2', ['Depot: Gdańsk; Manager: Okafor']],
  [
    'launch.pptx',
    'slide 1',
    ['ships in May\nand not before', 'Grouped remark', 'Baltic | Maya', 'Mention the embargo.'],
  ],
  ['launch.pptx', 'slide 2', ['Turnover: Spring 12, Autumn 34']],
  ['cjk.pdf', 'page 1', ['返品は三十日以内です。']],
  ['cjk.pdf', 'page 2', ['退货期限为十五天。']],
  ['cjk.pdf', 'page 3', ['반품 기간은 열흘입니다.']],
  [
    'claim.pdf',
    'page 1',
    [
      'Claimant [Text1: Zoë Lindqvist]',
      'Norway',
      'Urgent [urgent: ☑] Insured [insured: ☐]',
      'Cheque Transfer [payment: ☑',
      'Approved by Omar',
    ],
  ],
])('%s, %s is read', (file, place, parts) => {
  for (const part of parts) expect(textAt(file, place)).toContain(part);
});

test('all that is left out is named, with the reason', () => {
  expect(JSON.parse(added.stdout)).toMatchObject({
    read: 5,
    leftOut: ['old.doc', 'photo.jpg'].map((name) => join(cwd, name)),
  });
  for (const reason of [
    /old\.doc: .* Save it as \.docx/,
    /photo\.jpg: it is not a/,
    /torn\.docx: it is damaged/,
    /locked\.xlsx: it has a password/,
    /sheet\.pptx: .*no PowerPoint/,
    /bomb\.docx: .*limit of 100 MB/,
    /prices\.xlsx: the hidden sheet "Scratch"/,
    /prices\.xlsx: .*1 formula with no value/,
  ]) {
    expect(added.stderr).toMatch(reason);
  }
  expect(JSON.stringify(passages)).not.toMatch(/zeppelin|739104/);
});

test('a PDF that an earlier release indexed is read again', async () => {
  inStore((database) => database.exec('UPDATE files SET hash = substr(hash, -64)'));
  expect(JSON.parse((await knowledge('add', ...NAMES)).stdout)).toMatchObject({ read: 2, unchanged: 3 });
  expect(JSON.parse((await knowledge('search', '返品')).stdout)[0].source).toMatch(/cjk\.pdf, page 1$/);
});
