import { expect, test } from 'vitest';
import { z } from 'zod';
import { agentRig, press } from '../support/agent.ts';
import { action } from './replies.ts';

/** Each letter is a row. */
const table = (letters) =>
  `<table><tr><th>What<th>Fare${[...letters].map((letter) => `<tr><td>${letter}<td>2.80`).join('')}</table>`;

const FARES = Array.from({ length: 200 }, (_, at) => (at > 90 && at < 170 ? 'Bus' : `Trip ${at % 7}`));

const rig = agentRig({
  '/': (_request, _response, { searchParams }) =>
    `<title>${searchParams.get('title') ?? 'Fares'}</title>${table(searchParams.get('rows'))}`,
  '/two': `<h2>May</h2>${table('ab')}<h2>June</h2>${table('ab')}`,
  '/app': `<button onclick="list.innerHTML = pages.shift()">Next</button><div id=list>${table('abb')}</div>
    <script>const pages = ${JSON.stringify(['abbb', 'bbab', 'bcd'].map(table))}</script>`,
  '/virtual': `<div id=pane style="height:500px;overflow:auto"><div role=grid id=grid style="position:relative;height:4000px"></div></div><script>
    const draw = () => { const first = Math.min(165, Math.floor(pane.scrollTop / 20));
      grid.innerHTML = ${JSON.stringify(FARES)}.slice(first, first + 35).map((fare, at) =>
        '<div role=row style="position:absolute;height:20px;top:' + (first + at) * 20 + 'px"><span role=gridcell>' + fare + '</span></div>').join('') };
    pane.onscroll = draw; draw()</script>`,
});

async function collected(path, calls, options) {
  const run = await rig.run(
    path,
    [...calls, 'done("ok")'].map((call) => action(call)),
    { collect: true, ...options },
  );
  return run.collected.rows.map((row) => Object.values(row)[0]);
}

const TAKE = 'collect_table()';
const at = (query) => `navigate("${rig.site.origin}/?rows=${query}")\n`;

test.each([
  ['the same table twice', 'abba', 'abba', 'abba'],
  ['the same table under another address', 'abcb', 'cbba&sorted', 'abcb'],
  ['a fare that is on two pages', 'abc', 'dbe', 'abcdbe'],
  ['equal fares on both sides of a page break', 'abc', 'cde', 'abccde'],
  ['a last page of one row', 'abc', 'c', 'abcc'],
  ['pages that overlap', 'abcd', 'cdef', 'abcdef'],
  ['two months that are alike', 'abc&title=May', 'abc&title=June', 'abcabc'],
])('%s', async (_, first, second, rows) => {
  expect((await collected(`/?rows=${first}`, [TAKE, at(second), TAKE])).join('')).toBe(rows);
});

test('two tables of one page are two, and each is read once', async () => {
  const calls = ['May', 'June', 'May'].map((month) => `collect_table(text="${month}")`);
  expect((await collected('/two', calls)).join('')).toBe('abab');
});

test('a table that grows, is sorted and turns its page at one address', async () => {
  const next = `${press('Next')}\n${TAKE}`;
  expect((await collected('/app', [TAKE, next, next, next])).join('')).toBe('abbbbcd');
});

test('equal rows of a virtual list are told apart by their place', async () => {
  expect(await collected('/virtual', [TAKE, TAKE])).toEqual(FARES);
});

test('rows that differ only in a column that is not kept are different rows', async () => {
  const rowSchema = z.object({ Fare: z.number() });
  expect(await collected('/?rows=ab', [TAKE, at('cd'), TAKE, TAKE], { rowSchema })).toEqual([2.8, 2.8, 2.8, 2.8]);
});

test('rows that are written out one at a time are kept as often as the screen shows them', async () => {
  const calls = [...'babb'].map((what) => `collect([{"What": "${what}", "Fare": 2.8}])`);
  expect((await collected('/?rows=abb', [calls.join('\n')], { maxCalls: 4 })).join('')).toBe('bab');
});
