// Whole jobs in LibreOffice and Thunar, made of ordinary calls and checked in what they leave on disk.
// A job gets `act`, which fails if a call does, a folder of its own that may be opened, and the round's number.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { extractText } from 'unpdf';
import { until } from '../../test/desktop/rig.js';
import { orders, readSheet, readText, readXlsx, report, writeSheet, writeText } from './office-files.js';

/** Reads a file that a program may still be writing. */
const saved = (read, what) =>
  until(
    () =>
      Promise.resolve()
        .then(read)
        .catch(() => undefined),
    what,
  );

/** Makes the calls, and looks until a window that they lead to is in front. A busy program is slow to open one. */
async function leadTo(act, title, calls) {
  const isThere = (screen) => screen.includes(`\nWindow: ${title}`);
  if (!isThere(await act(calls))) await until(async () => isThere(await act('wait(0.2)')), `the window "${title}"`);
}

async function sheet(act, folder, round) {
  const rows = orders(200, round);
  const amounts = rows.slice(1).map((row) => row[4]);
  await act(`open_file("${writeSheet(join(folder, 'orders.ods'), rows)}")`);
  assert.ok((await act(`find("${rows[157][0]}")`)).includes(`158 | ${rows[157].join(' | ')}`), 'row 158 is shown');
  await leadTo(act, 'Sort', 'select(control("menuitem", "Data"), "Sort")');
  await leadTo(
    act,
    'orders.ods',
    `select(control("combobox", "Column", near="Sort Key 1"), "Amount")
    click(control("radio", "Descending", near="Sort Key 1"))
    click(control("button", "OK"))`,
  );
  await act('type(control("cell", "E201"), "=SUM(E2:E200)")');
  await leadTo(act, 'Save', 'press("Control+Shift+s")');
  await leadTo(act, 'Confirm', `type(control("textbox", "Name:"), "${join(folder, 'sorted.xlsx')}\\n")`);
  await act('click(control("button", like="Use Excel {}"))');

  const cells = await saved(() => readXlsx(join(folder, 'sorted.xlsx')), 'the workbook');
  assert.deepEqual(cells.E201, { formula: 'SUM(E2:E200)', value: amounts.reduce((sum, amount) => sum + amount) });
  assert.deepEqual(
    rows.map((_, at) => [...'ABCDE'].map((column) => cells[`${column}${at + 1}`].value)),
    [rows[0], ...rows.slice(1).sort((a, b) => b[4] - a[4])],
  );
}

async function document(act, folder, round) {
  const [path, pdf, word] = [join(folder, 'report.odt'), join(folder, 'report.pdf'), `sound (class ${round})`];
  await act(`open_file("${writeText(path, report())}")`);
  await act(`find("provisional")
    select_text(control("paragraph", like="The footbridge {}"), "provisional")
    write("${word}")
    click(control("paragraph", "Closing remarks"))
    select(control("combobox", "Paragraph Style"), "Heading 1")
    press("Control+s")`);
  await leadTo(act, 'Export', 'click(control("button", "Export Directly as PDF"))');
  await act(`type(control("textbox", "Name:"), "${pdf}\\n")`);

  const { text: pages } = await saved(() => extractText(new Uint8Array(readFileSync(pdf))), 'the PDF');
  assert.ok(pages.length > 5 && pages.at(-1).includes(`found to be ${word},`), 'the last page has the new word');
  assert.deepEqual(
    readText(path),
    report()
      .flat(2)
      .map((text) => ({ text: text.replace('provisional', word), heading: text === 'Closing remarks' })),
  );
}

async function files(act, folder, round) {
  for (const name of ['draft.txt', 'june.csv', 'july.csv', 'keep.txt']) writeFileSync(join(folder, name), name);
  const archive = `Archive ${round}`;
  await act(`open_file("${folder}")
    press("Control+2")`);
  await leadTo(act, 'Create', 'press("Control+Shift+n")');
  await leadTo(act, basename(folder), `type(control("textbox", ""), "${archive}\\n")`);
  await leadTo(act, 'Rename', 'click(control("cell", "draft.txt"))\npress("F2")');
  await leadTo(act, basename(folder), `type(control("textbox", ""), "final.txt\\n")`);
  await act(`click(control("cell", "june.csv"))
    click(control("cell", "july.csv"), keys="Control")
    press("Control+x")
    double_click(control("cell", "${archive}"))
    press("Control+v")`);

  await until(() => ['june.csv', 'july.csv'].every((name) => existsSync(join(folder, archive, name))), 'the move');
  assert.deepEqual(readdirSync(folder).sort(), [archive, 'final.txt', 'keep.txt']);
  assert.equal(readFileSync(join(folder, 'final.txt'), 'utf8'), 'draft.txt');
}

async function fromPage(act, folder, round) {
  const code = `Zoë-${Math.random().toString(36).slice(2, 8)}-${round}`;
  const page = `<meta charset="utf-8"><title>Parcel</title><label>Tracking code <input readonly value="${code}"></label>`;
  const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end(page));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const path = writeSheet(join(folder, 'parcels.ods'), orders(5));
  try {
    await act(`switch_surface("browser")
      navigate("http://127.0.0.1:${server.address().port}/")
      press("Control+a Control+c", control("textbox", "Tracking code"))
      switch_surface("desktop")
      open_file("${path}")`);
  } finally {
    server.close().closeAllConnections();
  }
  await act(`click(control("cell", "F3"))
    press("Control+v")
    press("Control+s")`);
  await saved(() => readSheet(path)[2][5], 'the saved sheet');
  assert.equal(readSheet(path)[2][5], code);
}

export const OFFICE_JOBS = {
  'Calc: read row 158, sort, enter a SUM and save as XLSX': { surface: 'desktop', run: sheet },
  'Writer: change a word on the last page, make a heading and export a PDF': { surface: 'desktop', run: document },
  'Thunar: make a folder, rename a file and move two at once': { surface: 'desktop', run: files },
  'Chromium and Calc: copy a value from a page into a cell': { surface: 'desktop,browser', run: fromPage },
};
