import { afterAll, beforeAll, expect, test } from 'vitest';
import { press } from '../support/agent.ts';
import { connectMcp } from '../support/mcp.ts';
import { serveSite } from '../support/site.ts';

const MENU = ['Home', 'Orders', 'Customers', 'Products', 'Reports', 'Settings'];
const NAMES = ['Ash', 'Birch', 'Cedar', 'Elm', 'Fir', 'Hazel', 'Larch', 'Maple'];
const row = (name, at) =>
  `<tr><td>${name} table<td>${at + 1}0.00<td><button onclick="this.closest('tr').cells[1].textContent = 'sold'">Sell ${name}</button>`;
const page = (_, __, { pathname }) => `<title>${pathname}</title>
  <nav>${MENU.map((name) => `<div><a href="/${name}">${name}</a></div>`).join('')}</nav><h1>Page ${pathname}</h1>
  <p>${pathname === '/Reports' ? 'Nothing to report. '.repeat(30) : ''}</p><h2>Stock</h2>
  <table id=stock>${pathname === '/Reports' ? '' : NAMES.map(row).join('')}</table><h2>Tools</h2>
  <button onclick="stock.tBodies[0].append(stock.rows[0])">Rotate</button><button onclick="stock.rows[0].remove()">Drop</button>`;

const file = (name) =>
  `<tr><td><input type=checkbox aria-label="Choose the file ${name}"><td><a href=/${name}>${name}</a><td>2 kB`;
const files = (_, __, { searchParams }) =>
  `<h1>Files</h1><table>${NAMES.filter((name) => name !== searchParams.get('gone'))
    .map(file)
    .join('')}</table><p>${'Kept for a year. '.repeat(9)}`;

const CHOICE = `<div><select aria-label=Wood>${NAMES.map((name) => `<option>${name}`).join('')}</select></div>`;
const LINES = `<p>${'Each line takes one wood. '.repeat(30)}</p><button onclick="this.insertAdjacentHTML('afterend', '${CHOICE}')">Add</button>`;

let site;
let mcp;
let first;
const act = async (calls, more) => (await mcp.call('act', { calls, ...more })).text;
beforeAll(async () => {
  site = await serveSite({ '/files': files, '/lines': LINES, '*': page });
  mcp = await connectMcp();
  first = await act(`navigate("${site.origin}/Home")`);
});
afterAll(() => Promise.all([mcp.close(), site.close()]));

test('a small change comes without the rest of the screen, and with its row', async () => {
  expect(first).toMatch(/link "Settings".*Maple table/s);
  const reply = await act(press('Sell Elm'));
  expect(reply).toMatch(/\+ Elm table \| sold \| \[\d+\] button "Sell Elm"/);
  expect(reply).not.toMatch(/Maple|Settings/);
  expect(await act(press('Sell Fir'), { whole: true })).toMatch(/link "Settings".*Maple table/s);
});

test('a row that moved is shown in its new place, and one that went is named', async () => {
  const [, last] = /\[(\d+)\] button "Sell Maple"/.exec(first);
  expect(await act(press('Rotate'))).toContain(`After [${last}]:\n+ Ash table`);
  expect((await act(press('Drop'))).match(/.*Birch table/g)).toEqual(['- Birch table']);
});

test('a part is had by an id in it, and read prints no screen', async () => {
  const id = Number(/\[(\d+)\] button "Rotate"/.exec(first)[1]);
  expect((await mcp.call('observe', { id })).text).toMatch(/^## Tools\n.*"Rotate".*"Drop"/s);
  expect(await mcp.call('observe', { id: 9999 })).toMatchObject({ isError: true });
  const read = await act('read()');
  expect(read).toContain('Maple table');
  expect(read).not.toMatch(/\[\d+\]/);
});

test('the next page leaves out the menu, which can still be unfolded and used', async () => {
  const reply = await act('click(control("link", "Reports"))');
  expect(reply).toContain('Nothing to report');
  expect(reply).not.toContain('Customers');
  const id = Number(/\[(\d+)-\d+\]/.exec(reply)[1]);
  expect((await mcp.call('observe', { id })).text.match(/link "\w+"/g)).toHaveLength(MENU.length);
  expect(await act('click(control("link", "Customers"))')).toContain('# Page /Customers');
  // Another site may call anything by the same names.
  expect(await act(`navigate("${site.otherOrigin}/Reports")`)).toContain('link "Customers"');
});

test('a list that has lost a row is not told as the same list, and its boxes are named once', async () => {
  const whole = await act(`navigate("${site.origin}/files")`);
  expect(whole.match(/Choose the file/g)).toHaveLength(1);
  expect(whole.match(/\[\d+\] checkbox "…" \| \[\d+\] link/g)).toHaveLength(NAMES.length - 1);
  const folds = (await act(`navigate("${site.origin}/files?gone=Elm")`)).match(/as before: .*/g);
  expect(await act('click(control("checkbox", near="Larch"))')).toContain('"Choose the file Larch" checked');
  expect(folds).toEqual(['as before: "Choose the file Ash" to "Cedar"', 'as before: "Choose the file Fir" to "Maple"']);
});

test('a list of options is printed once', async () => {
  await act(`navigate("${site.origin}/lines")`);
  expect(await act(press('Add'))).toContain(`options: ${NAMES.join(', ')}`);
  expect(await act(press('Add'))).toMatch(/\+ \[\d+\] combobox "Wood" = "Ash" options: /);
  const page = await act(['reload()', press('Add'), press('Add')].join('\n'));
  expect(page.split('\n\n')[1].match(/options: (Ash|as \[)/g)).toEqual(['options: Ash', 'options: as [']);
});
