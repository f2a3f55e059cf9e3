import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { errand } from '../support/cli.ts';
import { control, MIXED, useDesktop } from './desktop.ts';
import { findRow } from './errands.ts';

// What the tests do in one toolkit or with a short text, in another or with a long one.
const desktop = useDesktop();

test('a row is found among 10,000 in GTK 3', () => findRow(desktop, 'gtk-form', 'cell'));

test('text with more foreign letters than there are spare keys is typed, and the next window still takes clicks', async () => {
  const { act } = await desktop.open();
  await act('open_app("Order Form")');
  expect(await act('press("É Ж 你 A ?", 1)')).toContain('"Name" = "ÉЖ你A?"');
  const alphabets = 'Élan абвгдежзиклмнопрстуфхцчшщ 你好 🙂 $HOME';
  expect(await act(`type(${control('textbox', 'Keys only')}, "${alphabets}")`)).toContain(`= "${alphabets}"`);
  await act('open_app("Qt Order Form")');
  expect(await act(`click(${control('checkbox', 'Gift wrap')})`)).toContain('"Gift wrap" checked');
});

test("a GTK 4 popover's items are clicked where they are drawn", async () => {
  const { act } = await desktop.open();
  await act('open_app("Calculator")');
  const menu = `click(${control('button', 'Primary menu')})`;
  expect(await act(menu)).toContain('menuitemradio "Automatic" checked');
  await act(`click(${control('menuitemradio', 'Scientific')})`);
  expect(await act(menu)).toContain('menuitemradio "Scientific" checked');
});

test('the xa11y backend, as on macOS and Windows, writes and saves a file', async () => {
  const hands = await desktop.open({ desktopBackend: 'xa11y' });
  const path = join(desktop.rig.home, 'old.txt');
  writeFileSync(path, 'old text');
  desktop.rig.launch('featherpad', [path]);
  const [, id] = (await hands.shows('= "old text"')).match(/\[(\d+)\] textbox "" = "old text"/);
  await hands.act(`type(${id}, ${JSON.stringify(MIXED)})`);
  expect(await hands.act(`click(${control('menuitem', 'File')})`)).toContain('menuitem "Save As"');
  await hands.act(`click(${control('menuitem', 'Save')})`);
  await expect.poll(() => readFileSync(path, 'utf8')).toBe(MIXED);
});

test('the doctor reaches a display, and suggests the program that --allow-app misspells', async () => {
  const env = { ...desktop.rig.env, PATH: '/none', ERRAND_BROWSER: '/none', ERRAND_ALLOW_APP: 'mousepda' };
  expect((await errand(['doctor'], { env })).stdout).toMatch(
    /ok +Reached through display.*\n.*Did you mean "Mousepad"/,
  );
});

test.each([
  ['Mousepad', 'auto'],
  ['FeatherPad', 'auto'],
  ['FeatherPad', 'xa11y'],
])('words are selected and written over in %s, with the backend %s', async (program, desktopBackend) => {
  const { act, refused } = await desktop.open({ desktopBackend });
  const field = control('textbox');
  await act(`open_app("${program}")\ntype(${field}, "🙂 one two\\nthree")`);
  expect(await refused(`select_text(${field}, "t")`)).toContain('stands 2 times');
  expect(await act(`select_text(${field}, "two")\nwrite("2")\nwrite("nd")`)).toContain('= "🙂 one 2nd\\nthree"');
});
