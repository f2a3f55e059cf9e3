import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { errand, tempDir } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { ANY, said } from '../support/prompts.ts';
import { serveSite } from '../support/site.ts';
import { idOf, screenOf, startRig } from './rig.ts';

const forbidden = await serveSite({ '*': 'Forbidden page' });
afterAll(() => forbidden.close());
const outside = forbidden.otherOrigin;
const files = tempDir({ 'open/note.txt': 'hello', 'private.txt': 'private', 'saved/report.csv': 'mine' });
symlinkSync(join(files, 'private.txt'), join(files, 'open', 'link.txt'));
const saved = join(files, 'saved');
const send = (headers, body) => (_request, response) => void response.writeHead(200, headers).end(body);

const { site, act, page, show } = await startRig(
  [
    '--allow-host',
    '127.0.0.1',
    '--allow-host',
    '*.shop.localhost',
    '--allow-path',
    join(files, 'open'),
    '--download-dir',
    saved,
  ],
  {
    '/redirect': (_request, response) => void response.writeHead(302, { location: outside }).end(),
    '/report': send({ 'content-disposition': 'attachment; filename="report.csv"' }, 'a,b'),
    '/slow.txt': () => new Promise((resolve) => setTimeout(resolve, 500, 'late')),
    '/paper.pdf': send({ 'content-type': 'application/pdf' }, '%PDF-1.4'),
    '/broken': (_request, response) => {
      response.writeHead(200, { 'content-disposition': 'attachment; filename="half.zip"', 'content-length': 99_999 });
      response.write('x'.repeat(5000), () => setTimeout(() => response.destroy(), 100));
    },
  },
);

test.each([
  ['a link', `<a href="${outside}">Go</a>`],
  ['a redirect', '<a href="/redirect">Go</a>'],
  ['a form', `<form method="post" action="${outside}"><button>Go</button></form>`],
  ['a new tab', `<a target="_blank" href="${outside}">Go</a>`],
  ['a pop-up', `<button onclick="window.open('${outside}')">Go</button>`],
  ['a frame', `<button onclick="frames[0].location = '${outside}'">Go</button><iframe></iframe>`],
])('%s cannot reach a host that is not allowed', async (_name, html) => {
  await show(html);
  const reply = await act('click(@{Go})');
  expect(reply).toMatch(/localhost:\d+ is not allowed/);
  expect(screenOf(reply)).toMatch(/^Page: [^\n]*\d\n.*"Go"/);
  expect(reply).not.toContain('tab 1 of');
  expect(forbidden.hits).toEqual([]);
});

test('a wildcard covers subdomains and nothing that only ends alike', async () => {
  const at = (host) => page('<p>Welcome</p>', site.origin.replace('127.0.0.1', host));
  expect(await act(`navigate("${at('eu.shop.localhost')}")`)).toContain('Welcome');
  expect(await act(`navigate("${at('myshop.localhost')}")`)).toMatch(
    said('errors/browser/host-blocked', { host: ANY, allowed: [ANY] }),
  );
});

test.each([
  pathToFileURL(join(files, 'private.txt')).href,
  'chrome://version',
  ' JavaScript:document.write(1)',
  'data:text/html,x',
])('%s is refused', async (address) => {
  expect(await act(`navigate("${address}")`)).toMatch(said('errors/browser/scheme-blocked', { scheme: ANY }));
  expect(await act(`open_tab("${address}")`)).toMatch(said('errors/browser/scheme-blocked', { scheme: ANY }));
});

test('a file that the user gave opens, but not the files that it links to', async () => {
  const folder = tempDir({ 'a.html': '<a href="b.html">Next</a>', 'b.html': 'Second file' });
  const mcp = await connectMcp(['--url', pathToFileURL(join(folder, 'a.html')).href]);
  const reply = await mcp.act(`click(${idOf(await mcp.observe(), 'Next')})`);
  expect(reply).toMatch(said('errors/browser/scheme-blocked', { scheme: 'file:' }));
  expect(reply).not.toContain('Second file');
  await mcp.close();
});

test('a start address outside the allowed hosts is an error for the user', async () => {
  const { code, stderr } = await errand(['observe', '--url', outside, '--allow-host', '127.0.0.1']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('--allow-host')]);
});

test('only files under the allowed path are uploaded', async () => {
  await show('<label>Proof <input type="file"></label>');
  for (const path of [join(files, 'private.txt'), '../private.txt', 'link.txt', 'missing.txt', '.']) {
    expect(await act(`upload(@{Proof}, ${JSON.stringify(path)})`)).toMatch(
      said('errors/browser/upload-refused', { path, allowed: [ANY] }),
    );
  }
  expect(await act('click(@{Proof})')).toMatch(said('effects/browser/file-chooser'));
  expect(screenOf(await act('upload(@{Proof}, "note.txt")'))).toContain('"Proof" = "note.txt"');
});

test('downloads are saved beside a file of the same name, and PDFs too', async () => {
  await show(`<a href="/report">Report</a> <a href="/paper.pdf" target="_blank">Paper</a> <a href="/broken">Broken</a> <a href="/slow.txt" download>Slow</a>
    <button onclick="Object.assign(document.createElement('a'), { download: '../made.txt', href: window.URL.createObjectURL(new Blob(['made'])) }).click()">Make</button>`);
  expect(await act('click(@{Report})')).toContain('report (2).csv');
  expect(await act('click(@{Paper})')).toMatch(/Downloaded .*paper\.pdf/);
  expect(await act('click(@{Make})')).toMatch(/Downloaded .*made\.txt/);
  expect(await act('click(@{Slow})')).toMatch(/Downloaded .*slow/);
  expect(await act('click(@{Broken})')).toMatch(said('errors/browser/download-failed', { name: ANY }));
  expect(readFileSync(join(saved, 'report.csv'), 'utf8')).toBe('mine');
  expect(readFileSync(join(saved, 'report (2).csv'), 'utf8')).toBe('a,b');
  expect(readdirSync(saved)).toHaveLength(5);
  expect(existsSync(join(files, 'made.txt'))).toBe(false);
});
