import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { said } from '../support/prompts.ts';
import { control, MIXED } from './desktop.ts';
import { until } from './rig.js';

async function writeAndSave(mcp, path, { program, saveAs, field }) {
  await mcp.act(`open_app("${program}")`);
  await mcp.act(`type(${control('textbox')}, ${JSON.stringify(MIXED)})`);
  await mcp.act(`click(${control('menuitem', 'File')})`);
  expect(await mcp.act(`click(${control('menuitem', saveAs)})`)).toContain('In front: dialog');
  await mcp.act(`type(${control('textbox', field)}, ${JSON.stringify(path)})`);
  await mcp.act(`click(${control('button', 'Save')})`);
  await until(() => existsSync(path) && readFileSync(path).length > 0, 'the saved file');
  expect(readFileSync(path, 'utf8')).toBe(MIXED);
}

/** Whole jobs in real programs, for the tests to do once and the soak to repeat. */
export const ERRANDS = {
  'saves mixed scripts in Mousepad (GTK 3)': (mcp, home, round) =>
    writeAndSave(mcp, join(home, `заметка ${round}.txt`), {
      program: 'Mousepad',
      saveAs: 'Save As...',
      field: 'Name:',
    }),
  'saves mixed scripts in FeatherPad (Qt)': (mcp, home, round) =>
    writeAndSave(mcp, join(home, `笔记 ${round}.txt`), {
      program: 'FeatherPad',
      saveAs: 'Save As',
      field: 'File name:',
    }),
  async 'does a sum in the calculator (GTK 4)'(mcp, _home, round) {
    await mcp.act('open_app("the calculator app")');
    const keys = [...`1${round}×7+5=`];
    await mcp.act(keys.map((key) => `click(${control('button', key)})`).join('\n'));
    await mcp.shows(`textbox "" = "${(10 + round) * 7 + 5}"`);
  },
};

/** Pages through a list of 10,000 rows, and finds and opens one of them. */
export async function findRow(desktop, program, role) {
  desktop.rig.launch(program, ['rows']);
  const { act, refused, shows } = await desktop.open();
  const rowsOf = (screen) => [...screen.matchAll(/^\[\d+\] \w+ "Part (\d+)"/gm)].map(([, row]) => Number(row));
  const top = await shows('More below');
  expect(rowsOf(top).length).toBeLessThan(20);
  expect(top).toMatch(/More below: [6-9]\d\d/);
  expect(await refused('scroll("up")')).toMatch(said('errors/desktop/cannot-scroll', { direction: 'up' }));
  const [first] = rowsOf(await act('scroll("down")'));
  expect(first).toBeGreaterThan(3);
  expect(first).toBeLessThanOrEqual(rowsOf(top).length + 1);
  expect(rowsOf(await act('find("Part 1777")'))).toContain(1777);
  expect(await act(`double_click(${control(role, 'Part 1777')})`)).toContain('Opened Part 1777');
}
