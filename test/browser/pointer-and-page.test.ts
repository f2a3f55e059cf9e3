import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { errand, tempDir } from '../support/cli.ts';
import { ANY, said } from '../support/prompts.ts';
import { screenOf, startRig } from './rig.ts';

const folder = tempDir();
const requests = [];
const { act, show, page, site } = await startRig(
  ['--allow-path', folder, '--locale', 'de-DE', '--timezone', 'Asia/Tokyo'],
  {
    '/count': ({ method, headers }) =>
      `<p>${method} number ${requests.push(method)} in ${headers['accept-language']}</p><form method=post><button>Order</button></form>`,
  },
);

test('clicks come with their button, count and keys', async () => {
  await show(`<button id=b>Item</button><a href="${page('<title>Other</title>A page of its own')}">Other</a><p id=out></p><script>
    b.onclick = b.ondblclick = b.oncontextmenu = (e) => (out.textContent = [e.type, e.shiftKey, e.altKey].join())</script>`);
  expect(await act('double_click(@{Item})')).toContain('dblclick,false,false');
  expect(await act('right_click(@{Item})')).toContain('contextmenu,false,false');
  expect(await act('click(@{Item}, keys="shift+alt")')).toContain('click,true,true');
  expect(await act('click(@{Item})')).toContain('click,false,false');
  expect(await act('click(@{Item}, keys="Enter")')).toMatch(said('errors/shared/cannot-hold', { key: 'Enter' }));
  expect(await act('click(@{Other}, keys="Mod")')).toMatch(/Page: Other .* tab 2 of 2/);
  await act('close_tab()');
});

test('reload and F5 load the page again, but never send a form twice', async () => {
  await act(`navigate("${site.origin}/count#top")`);
  expect(await act('reload()')).toContain('GET number 2');
  expect(await act('press("F5")')).toContain('GET number 3');
  await act('click(@{Order})');
  expect(await act('reload()')).toMatch(said('effects/browser/not-posted-again'));
  expect(requests).toEqual(['GET', 'GET', 'GET', 'POST', 'GET']);
  await show(
    `<p id=out>An editor that runs on F5</p><script>onkeydown = (e) => { e.preventDefault(); out.textContent = 'ran' }</script>`,
  );
  expect(screenOf(await act('press("F5")'))).toMatch(/^ran$/m);
});

test('several files go in one upload, where the field takes them', async () => {
  for (const name of ['a.txt', 'b.txt']) writeFileSync(join(folder, name), name);
  await show(
    `<label>Many <input type=file multiple></label><label>One <input type=file id=one></label><button onclick="one.click()">Pick</button>`,
  );
  expect(screenOf(await act('upload(@{Many}, ["a.txt", "b.txt"])'))).toContain('"a.txt, b.txt"');
  for (const name of ['One', 'Pick'])
    expect(await act(`upload(@{${name}}, ["a.txt", "b.txt"])`)).toMatch(said('errors/browser/one-file', { id: ANY }));
  expect(await act('upload(@{Many}, ["a.txt", "../c.txt"])')).toContain('../c.txt');
});

test('pages, their frames and their servers get the chosen locale and time zone', async () => {
  const tell = `<script>document.write([navigator.language, (1234.5).toLocaleString(), new Date(0).getHours(), /Chrome/.test(navigator.userAgent)].join(' '))</script>`;
  const screen = await show(`${tell}<iframe src="${page(tell, site.otherOrigin)}"></iframe>`);
  expect(screen.match(/de-DE 1\.234,5 9 true/g)).toHaveLength(2);
  expect(await act(`navigate("${site.origin}/count")`)).toContain('in de-DE,de');
});

test.each([
  ['--locale', 'de_DE', 'language tag'],
  ['--timezone', 'Mars/Olympus', 'time zone'],
])('%s %s is refused', async (flag, value, expected) => {
  const { code, stderr } = await errand(['observe', '--url', site.origin, flag, value]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(expected)]);
});
