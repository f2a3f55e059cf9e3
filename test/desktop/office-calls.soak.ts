import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { orders, readText, report, writeSheet, writeText } from '../../bench/desktop/office-files.js';
import { action, mockModel } from '../support/mock-model.ts';
import { serveSite } from '../support/site.ts';
import { control, useDesktop } from './desktop.ts';
import { until } from './rig.js';

const desktop = useDesktop();
vi.setConfig({ testTimeout: 900_000 });

const cell = (address) => control('cell', address);
const newFolder = () => mkdtempSync(join(desktop.rig.home, 'work-'));

async function opened(name, write, settings = {}) {
  const folder = newFolder();
  const path = write(join(folder, name));
  const hands = await desktop.open({ allowPath: [folder], ...settings });
  await hands.act(`open_file("${name}")`);
  return { ...hands, path };
}

test('all of a sheet is read, also beyond gaps and frozen panes, and cells take text as it is', async () => {
  const rows = orders(80);
  const far = [...Array(19).fill(''), 'Outlier'];
  const { act, refused, workspace } = await opened(
    'orders.ods',
    (path) => writeSheet(path, [...rows, ...Array(60).fill(['']), far]),
    { allowApp: ['LibreOffice Calc'] },
  );
  expect(await act('read()')).toContain(`80 | ${rows[79].join(' | ')}\n141 | ${far.join(' | ')}`);
  expect(await refused('find("Zanzibar")')).toContain('is not in this window. Other sheets');
  const table = await act('collect_table()');
  expect(table).toContain('"Order","Item","Town","Units","Amount"');
  expect(table).toContain('Outlier');

  for (const text of ['teh "so-called" -- 🙂\nsecond line', 'La', "'007"]) {
    await act(`type(${cell('B81')}, ${JSON.stringify(text)})`);
  }
  expect(await refused(`type(${cell('B82')}, "007")`)).toContain('Cell B82 now holds "7"');
  expect(await act(`type(${cell('B2')}, " shade", append=True)`)).toContain('2 | R-10001 | Lamp shade |');
  await act(`type(${cell('F2')}, "=SUM(D2:D4)\\n")\nwrite("next")`);
  expect(await act(`inspect(${cell('F2')})`)).toContain('Text: "6"\nValue: "=SUM(D2:D4)"');
  expect(await act(`type(${cell('F2')}, "")`)).toContain('| 8019 | \n3 | R-10002 | Desk | Porto | 2 | 15938 | next');
  expect(await act(`click(${cell('A2')})\nclick(${cell('C70')}, keys="Shift")`)).toContain('"Name Box" = "A2:C70"');

  await act(`click(${cell('B4')})\nselect(${control('menuitem', 'View')}, "Freeze Rows and Columns")`);
  expect(await act('find("Outlier")')).toContain('cell "T141" = "Outlier" focused');
  await act(`click(${cell('A6')})\nclick(${control('button', 'Row')})\nclick(${control('menuitem', 'Hide Rows')})`);
  expect(await refused(`type(${cell('B6')}, "lost")`)).toContain('would not go to cell B6');
  expect((await workspace.observe()).text).not.toContain('lost');
  // Its dialogs are a part of the allowed program.
  expect(await act(`select(${control('menuitem', 'Data')}, "Sort")\nwait(2)`)).toContain(
    'Window: Sort | libreoffice-calc',
  );
});

test('a long sheet is read in parts, and a search that runs out of time says so', async () => {
  const { act, refused } = await opened('long.ods', (path) => writeSheet(path, orders(100_000)));
  const first = await act('read()');
  expect(first).toContain('read(2) goes on');
  const last = Number(first.match(/^(\d+) \| .*\nThe sheet has/m)[1]);
  expect(await act('read(2)')).toContain(`Row | A | B | C | D | E\n${last + 1} | R-${10_000 + last} |`);
  expect(await refused('find("R-109999")')).toMatch(/is not in the first \d+ rows. Time ran out/);
  expect(await act(`click(${cell('A100000')})`)).toContain('100000 | R-109999 |');
});

test('a document is read once and whole, and edited at the caret', async () => {
  const { act, refused, path } = await opened('report.odt', (file) => writeText(file, report()));
  const first = await act('read()');
  const parts = [first];
  for (let part = 2; part <= Number(first.match(/part 1 of (\d+)/)[1]); part++) parts.push(await act(`read(${part})`));
  const notes = parts.flatMap((text) => text.slice(0, text.indexOf('\nWindow: ')).match(/Note \d+\./g));
  expect(notes).toEqual(
    report()
      .join(' ')
      .match(/Note \d+\./g),
  );
  expect(first).toContain('Site | Warden\nWeir | Okonkwo');
  expect(await refused('find("Zanzibar")')).toContain('Headers, footers');

  await act('find("provisional")');
  const bridge = 'control("paragraph", like="The footbridge {}")';
  expect(await refused(`select_text(${bridge}, "o")`)).toContain('times in control');
  expect(await act(`select_text(${bridge}, "provisional")`)).toContain('(selected: "provisional")');
  expect(await act('write("teh 🙂")\nwrite(" end")')).toContain('(caret after character 41)');
  await act(`type(${control('paragraph', 'Closing remarks')}, "One\\nTwo\\nThree")\nwrite(" more\\n")\nwrite("Four")`);
  expect(await act('find("Okonkwo")')).toMatch(/paragraph "Weir" \| \[\d+\] paragraph "Okonkwo" focused/);
  await act(`type(${control('paragraph', 'Okonkwo')}, " (acting)", append=True)`);
  await act(`click(${control('paragraph', 'River survey')})\npress("Home Shift+ArrowDown")\nwrite("Start. ")`);
  await act('press("Control+s")');

  await until(() => readText(path).length > report().flat(2).length, 'the saved document');
  const texts = readText(path).map(({ text }) => text);
  expect([texts[0], texts[4]]).toEqual([`Start. ${report()[1]}`, 'Okonkwo (acting)']);
  expect(texts.slice(-6, -1)).toEqual([
    ...['One', 'Two', 'Three more', 'Four'],
    'The footbridge was found to be teh 🙂 end, and the council has been told.',
  ]);
});

test("Thunar's icon view says that it lists nothing, and its list does not", async () => {
  const folder = newFolder();
  writeFileSync(join(folder, 'minutes.txt'), '');
  const { act, refused } = await desktop.open({ allowPath: [folder], allowApp: ['thunar'] });
  expect(await refused('open_file("minutes.txt")')).toContain('No allowed program');
  await act(`open_file("${folder}")`);
  expect(await act('press("Control+1")')).toContain('a large view lists nothing');
  const list = await act('press("Control+2")');
  expect(list).toContain('cell "minutes.txt"');
  expect(list).not.toContain('lists nothing');
});

// The model knows no call of its own: it makes those that its prompt's card spells out.
test.each([
  [
    'libreoffice-calc',
    (folder) => writeSheet(join(folder, 'a.ods'), orders(9)),
    ['= "=A7*2"', '"A1:C9"', 'Window: Sort'],
  ],
  [
    'libreoffice-writer',
    (folder) => writeText(join(folder, 'a.odt'), ['Title']),
    ['heading "Title"', 'paragraph "" focused'],
  ],
  ['thunar', (folder) => folder, ['columnheader "Name"', 'Window: Create New Folder']],
])('the card %s is sent in its program, and its calls work there', async (name, make, seen) => {
  const folder = newFolder();
  const [title] = readFileSync(new URL(`../../prompts/default/cards/${name}.md`, import.meta.url), 'utf8').match(
    /^\w[\w ]+:$/m,
  );
  const model = await mockModel((prompt, step) => {
    if (step === 0) return action(`open_file("${make(folder)}")`);
    const card = prompt.split(`${title}\n`)[1]?.match(/^(- .*\n?)+/)[0] ?? '';
    const call = card.match(/\b(?:press\("[^"]+"\)|(?:type|select)\(control\([^)]+\), "[^"]+"\))/g)?.[step - 1];
    return call && step <= seen.length ? action(call, 'wait(2)') : action('done("Tried")');
  });
  const errand = desktop.library({ allowPath: [folder], model: 'compatible:mock', baseUrl: model.baseUrl });
  await errand.run('Try the program.').finally(model.close);

  expect(model.prompts[0]).not.toContain(title);
  for (const [at, text] of seen.entries()) {
    expect(model.prompts[at + 1]).toContain(title);
    expect(model.prompts[at + 2].slice(model.prompts[at + 2].lastIndexOf('<screen'))).toContain(text);
  }
});

test('a secret that was copied in the browser is not taken to the desktop', async () => {
  vi.stubEnv('ERRAND_SECRET_KEY', 'kx-7781-plum-9930');
  const site = await serveSite({ '/': '<label>Key <input value="kx-7781-plum-9930"></label>' });
  onTestFinished(site.close);
  const { act } = await desktop.open({ surface: 'browser,desktop', bindSecret: ['KEY=*'] });
  await act(`navigate("${site.origin}")\npress("Control+a Control+c", ${control('textbox', 'Key')})`);
  expect(await act('switch_surface("desktop")')).toContain('holds a secret');
  expect(await act('open_app("Order Form")\npress("Control+v x")')).toContain('"Name" = "x"');
});
