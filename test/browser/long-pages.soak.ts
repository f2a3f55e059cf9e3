import { expect, test } from 'vitest';
import { ANY, said } from '../support/prompts.ts';
import { screenOf, startRig } from './rig.ts';

const { act, show } = await startRig();

test('find, read and control reach the end of a page of 40,000 elements', async () => {
  await show(`<script>for (let n = 0; n < 10000; n++) document.write('<p><b>Row</b> <i>' + n + '</i> <a href="/r">open</a></p>')</script>
    <button onclick="document.title = 'Pressed'">Last of all</button>`);
  expect(await act('find("Last of all")')).toMatch(
    said('effects/browser/found', { number: 1, count: 1, excerpts: ['Last of all'] }),
  );
  const [, parts] = /Part 1 of (\d+)/.exec(await act('read()'));
  expect(await act(`read(${parts})`)).toMatch(/Row 9999 open \(\/r\)\nLast of all/);
  expect(screenOf(await act('scroll("top")\nclick(control("button", "Last of all"))'))).toMatch(/^Page: Pressed/);
});

const virtualList = (rows) => `<div id="list" style="height: 300px; overflow: auto">
  <div id="rows" style="height: ${rows * 30}px; box-sizing: border-box"></div></div>
  <script>(list.onscroll = () => {
    const first = Math.floor(list.scrollTop / 30);
    rows.style.paddingTop = first * 30 + 'px';
    rows.innerHTML = Array.from({ length: 10 }, (_, n) =>
      '<div style="height: 30px"><button onclick="document.title = this.textContent">Row ' + (first + n) + '</button></div>').join('');
  })()</script>`;

test('control scrolls a virtual list to its row, and read says that it has only some rows', async () => {
  await show(virtualList(200));
  expect(await act('read()')).toMatch(said('effects/browser/gaps', { gaps: { list: true } }));
  expect(screenOf(await act('click(control("button", "Row 150"))'))).toMatch(/^Page: Row 150/);
});

test('find says how far it got in a list that is too long to finish', async () => {
  await show(virtualList(50_000));
  expect(await act('find("Row 49999")')).toMatch(
    said('effects/browser/not-found', { text: 'Row 49999', gaps: { listPercent: ANY } }),
  );
});
