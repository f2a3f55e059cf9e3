import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { orders, readSheet, writeSheet } from '../../bench/desktop/office-files.js';
import { control, useDesktop } from './desktop.ts';
import { until } from './rig.js';

const desktop = useDesktop();

test('a sheet in LibreOffice Calc is opened, read, added to and saved', async () => {
  const folder = join(desktop.rig.home, 'work');
  mkdirSync(folder);
  const rows = orders(200);
  const path = writeSheet(join(folder, 'orders.ods'), rows);
  symlinkSync(writeSheet(join(desktop.rig.home, 'private.ods'), orders(2)), join(folder, 'link.ods'));
  const { act, refused, observe } = await desktop.open({ allowPath: [folder], allowApp: ['LibreOffice Calc'] });
  for (const outside of ['../private.ods', 'link.ods', 'missing.ods']) {
    expect(await refused(`open_file("${outside}")`)).toContain('is not a file or folder that may be opened');
  }

  await act('open_file("orders.ods")');
  const screen = await observe();
  expect(screen).toContain(`Row | A | B | C | D | E\n1 | ${rows[0].join(' | ')}\n2 | ${rows[1].join(' | ')}\n`);
  expect(screen.match(/menuitem "File"/g)).toHaveLength(1);
  expect(encode(screen).length).toBeLessThanOrEqual(1200);
  // In a new window, Calc reports its toolbars a menu bar's height too high.
  expect(await act(`click(${control('button', 'Italic')})`)).toContain('button "Italic" pressed');

  expect(await act(`find("${rows[157][0]}")`)).toContain(`A158: ${rows[157].join(' | ')}`);
  const sum = rows.slice(1).reduce((total, row) => total + row[4], 0);
  expect(await act(`type(${control('cell', 'E201')}, "=SUM(E2:E200)")`)).toContain(`E201 shows "${sum}"`);
  await act('press("Control+s")');
  await until(() => readSheet(path)[200]?.[4], 'the saved sheet');
  expect(readSheet(path)[200][4]).toBe(String(sum));
});
