import { once } from 'node:events';
import { rmSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tempDir } from '../support/cli.ts';
import { serveSite } from '../support/site.ts';
import { manyFiles, mockEmbedder, pdfOf, place } from './rig.ts';

const embedder = await mockEmbedder();
const sources = (found, { cwd }) => found.map(({ source }) => source.slice(cwd.length + 1));

test('every format is cited by its page or row, and what cannot be read is named while the rest is indexed', async () => {
  const here = place({
    'docs/manual.pdf': pdfOf(['Welcome.', '', 'The zebra valve opens leftwards.']),
    'docs/notes.md': '# Notes\n\nFeed the zebra.',
    'docs/deep/plain.TXT': Buffer.from('\ufeffA zebra at the café.\r\n', 'utf16le'),
    'docs/page.html': '<title>Zoo</title><script>"hidden zebra"</script><p>One <b>zebra</b> &amp; a gnu</p>',
    'docs/stock.csv': '\ufeffStock report\r\n\r\nanimal;price\r\ngnu;1,50\r\nzebra;2,75\r\n',
    'docs/herd.json': '{"herd": [{"kind": "gnu"}, {"kind": "zebra", "id": 12345678901234567890}]}',
    'docs/scan.pdf': pdfOf(['']),
    'docs/locked.pdf': pdfOf(['zebra'], { encrypted: true }),
    'docs/torn.pdf': '%PDF-1.4\n1 0 obj',
    'docs/torn.json': '{"kind": "zebra"',
    'docs/binary.txt': Buffer.from(Array.from({ length: 256 }, (_, byte) => 255 - byte)),
    'docs/huge.txt': '',
    'docs/photo.png': 'zebra',
    'docs/.git/head.txt': 'zebra',
  });
  truncateSync(join(here.cwd, 'docs/huge.txt'), 50_000_001);
  const { code, stdout, stderr } = await here.cli('knowledge', 'add', 'docs');
  expect([code, stdout]).toEqual([0, 'Read 6 files, 6 skipped, 1 of other kinds.\n']);
  for (const told of [
    /scan\.pdf: .*may be a scan/,
    /locked\.pdf: it is encrypted/,
    /torn\.pdf: it is not a whole PDF/,
    /torn\.json: it is not JSON/,
    /binary\.txt: it is not a text file/,
    /huge\.txt: .*limit of 50 MB/,
    /manual\.pdf: no text on page 2/,
    /Reading files: 12 of 12/,
  ]) {
    expect(stderr).toMatch(told);
  }
  const found = await here.json('knowledge', 'search', 'zebras', '--limit', '20');
  expect(Object.fromEntries(sources(found, here).map((source, at) => [source, found[at].text]))).toEqual({
    'docs/manual.pdf, page 3': 'The zebra valve opens leftwards.',
    'docs/notes.md': '# Notes\n\nFeed the zebra.',
    'docs/deep/plain.TXT': 'A zebra at the café.',
    'docs/page.html': 'One zebra & a gnu',
    'docs/stock.csv, row 5': 'animal: zebra; price: 2,75',
    'docs/herd.json, herd, row 2': 'kind: zebra; id: 12345678901234567890',
  });
  const scores = found.map(({ score }) => score);
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  const asSyntax = await here.json('knowledge', 'search', '--', `-"what's NEAR( the valve* OR'; DROP TABLE entries`);
  expect(sources(asSyntax, here)).toEqual(['docs/manual.pdf, page 3']);
});

test('a header of two rows names the columns by both, and a row of data is not taken for its second', async () => {
  const here = place({
    'merged.csv': 'animal,Price,\n,net,gross\nzebra,10,12\n',
    'repeated.csv': 'Stock,Price,Price\nanimal,net,gross\nzebra,10,12\n',
    'unnamed.csv': 'animal,home,\ngnu,plain,shy\nzebra,hill,bold\n',
  });
  await here.cli('knowledge', 'add', '.');
  expect((await here.json('knowledge', 'search', 'zebra')).map(({ text }) => text).sort()).toEqual([
    'Stock animal: zebra; Price net: 10; Price gross: 12',
    'animal: zebra; Price net: 10; Price gross: 12',
    'animal: zebra; home: hill; bold',
  ]);
});

test('only what has changed is read and embedded again, and what is gone is dropped', async () => {
  const here = place({
    'docs/a.md': '# One\nRefunds take a week.\n# Two\nWe open at nine.',
    'docs/b.txt': 'Parcels go by bike.',
    'docs/c.txt': 'Holidays are in June.',
  });
  await here.cli('knowledge', 'add', 'docs', ...embedder.flags());
  writeFileSync(join(here.cwd, 'docs/a.md'), '# One\nRefunds take a week.\n# Two\nWe open at eleven.');
  utimesSync(join(here.cwd, 'docs/b.txt'), 1, 1);
  rmSync(join(here.cwd, 'docs/c.txt'));
  embedder.texts.length = 0;
  expect(await here.json('knowledge', 'add', ...embedder.flags())).toMatchObject({ read: 1, unchanged: 1, removed: 1 });
  expect(embedder.texts.filter((text) => text.length > 1)).toEqual([expect.stringContaining('eleven')]);
  expect(await here.json('knowledge', 'search', 'nine holidays')).toEqual([]);

  const refused = await here.cli('knowledge', 'remove', 'docs/b.txt', 'doc');
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('doc" is not in the set "default"') });
  expect((await here.cli('knowledge', 'remove', 'docs/a.md')).stdout).toBe('Removed 1 file from the index.\n');
  expect(await here.json('knowledge', 'list')).toMatchObject([{ path: join(here.cwd, 'docs/b.txt'), passages: 1 }]);
  expect(statSync(join(here.home, 'knowledge/default.db')).mode & 0o077).toBe(0);
});

test('named sets are searched only when loaded, in order, after the default one', async () => {
  const here = place({ 'one/a.txt': 'Ring twice.', 'two/a.txt': 'Ring twice.', 'usual/a.txt': 'Ring twice.' });
  await Promise.all(
    [['usual'], ['one', '--set', 'one'], ['two', '--set', 'two']].map((args) => here.cli('knowledge', 'add', ...args)),
  );
  const found = await here.json('knowledge', 'search', 'ring', '--knowledge', 'two');
  expect(sources(found, here)).toEqual(['usual/a.txt', 'two/a.txt']);
  expect((await here.cli('knowledge', 'search', 'ring', '--knowledge', 'twp')).stderr).toMatch(
    /no knowledge set "twp".*two/,
  );
  expect((await here.cli('knowledge', 'add', 'one', '--set', '../out')).stderr).toContain('The name of a set');
});

describe('embeddings', () => {
  const files = { 'a.txt': 'Refunds take a week.', 'b.txt': 'Holidays are in June.' };

  test('a paraphrase is found, and another model of the same width indexes again', async () => {
    const here = place(files);
    await here.cli('knowledge', 'add', '.', ...embedder.flags());
    const same = await here.json('knowledge', 'search', 'money back', ...embedder.flags());
    expect(sources(same, here)).toEqual(['a.txt']);
    // With the old vectors, this model's query would point straight at the holidays.
    const other = await here.cli('knowledge', 'search', 'money back', '--json', ...embedder.flags('reversed'));
    expect(other.stderr).toContain('The embedding model has changed');
    expect(sources(JSON.parse(other.stdout), here)).toEqual(['a.txt']);
  });

  test('if the model cannot be had, full text serves alone and says so; only add tries to fetch it', async () => {
    const hub = await serveSite({ '*': (_, response) => void response.writeHead(403).end() });
    const here = place(files, { ERRAND_EMBEDDINGS: 'local', ERRAND_MODELS: tempDir(), HF_ENDPOINT: hub.origin });
    const added = await here.cli('knowledge', 'add', '.');
    const asked = hub.hits.splice(0);
    const searched = await here.cli('knowledge', 'search', 'refund');
    await hub.close();
    expect(added).toMatchObject({ code: 0, stderr: expect.stringContaining('full text alone') });
    expect(searched).toMatchObject({
      stdout: expect.stringContaining('a week'),
      stderr: expect.stringContaining('full text alone'),
    });
    expect([asked[0], hub.hits]).toEqual([expect.stringContaining('all-MiniLM-L6-v2'), []]);
  });
});

test('a kill leaves whole files, and two processes at once finish the work', async () => {
  const here = place(manyFiles(30, 100, 'bolt'));
  const { child, ended } = here.start('knowledge', 'add', 'docs');
  for (let told = ''; !/files: [1-9]/.test(told); ) told += await once(child.stderr, 'data');
  child.kill('SIGKILL');
  await ended;
  const sizes = async () => (await here.json('knowledge', 'list')).map(({ passages }) => passages);
  expect(new Set(await sizes())).toEqual(new Set([100]));
  const both = await Promise.all([1, 2].map(() => here.cli('knowledge', 'add', 'docs')));
  expect(both.map(({ code }) => code)).toEqual([0, 0]);
  expect(await sizes()).toEqual(Array(30).fill(100));
});

test('a large file shows its progress, and Ctrl-C leaves its old passages', async () => {
  const { cwd, start, cli, json } = place({ 'stock.csv': 'part,place\nbolt,cellar\n' });
  await cli('knowledge', 'add', 'stock.csv');
  writeFileSync(join(cwd, 'stock.csv'), `part,place\n${'washer,attic\n'.repeat(100_000)}`);
  const adding = start('knowledge', 'add', 'stock.csv');
  adding.child.stderr.on(
    'data',
    (text) => /Indexing stock\.csv/.test(text) && !adding.child.killed && adding.child.kill('SIGINT'),
  );
  expect((await adding.ended).code).toBe(130);
  expect(await json('knowledge', 'list')).toMatchObject([{ passages: 1 }]);
}, 180_000);

test('a search cites a file as it is now, and none that was deleted', async () => {
  const { cwd, cli, json } = place({ 'a.md': 'A refund takes 14 days.', 'b.md': 'No refund on sale items.' });
  await cli('knowledge', 'add', '.');
  writeFileSync(join(cwd, 'a.md'), 'A refund takes 5 days.');
  rmSync(join(cwd, 'b.md'));
  expect((await json('knowledge', 'search', 'refund')).map(({ text }) => text)).toEqual(['A refund takes 5 days.']);
});
