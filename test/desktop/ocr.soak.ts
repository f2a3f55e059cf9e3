import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tempDir } from '../support/cli.ts';
import { control, useDesktop } from './desktop.ts';

const desktop = useDesktop();
const file = (name) => control('ocr', name);

test("Thunar's icon view is worked by name, through MCP and with no model", async () => {
  const names = ['a.txt', 'budget_2025.csv', 'notes.txt', 'Invoices/March.txt', 'Old photos/list.txt'];
  const folder = tempDir(Object.fromEntries(names.map((name) => [name, 'x'])));
  const thunar = desktop.rig.launch('thunar', [folder]);
  onTestFinished(() => thunar.kill('SIGKILL'));
  const { act, shows } = await desktop.connect();
  const screen = await shows('ocr "notes.txt"');
  const listed = [...screen.matchAll(/ocr "(.*?)"/g)].map(([, name]) => name);
  // Names are matched without case, which OCR cannot always tell in a letter such as O.
  const folded = (all) => all.map((name) => name.toLowerCase()).sort();
  expect(folded(listed)).toEqual(folded(readdirSync(folder)));
  expect(screen).not.toContain('More above');
  expect(await act('find("budget")')).toContain('ocr "budget_2025.csv"');

  await act(`click(${file('notes.txt')})\nclick(${file('budget_2025.csv')}, keys="Control")\npress("Control+x")`);
  await act(`double_click(${file('Invoices')})`);
  await shows('ocr "March.txt"');
  await act('press("Control+v")');
  await expect
    .poll(() => readdirSync(join(folder, 'Invoices')).sort(), { timeout: 30_000 })
    .toEqual(['March.txt', 'budget_2025.csv', 'notes.txt']);

  await shows('ocr "notes.txt"');
  await act(`click(${file('March.txt')})\npress("F2")`);
  const field = /\[(\d+)\] textbox ".*" = "March.txt"/.exec(await shows('= "March.txt"'))[1];
  await act(`type(${field}, "April.txt\\n")`);
  await shows('ocr "April.txt"');
  expect([existsSync(join(folder, 'Invoices/April.txt')), readdirSync(folder).sort()]).toEqual([
    true,
    ['Invoices', 'Old photos', 'a.txt'],
  ]);
});
