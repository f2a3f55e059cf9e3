import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { errand } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { control, MIXED, useDesktop } from './desktop.ts';
import { ERRANDS } from './errands.ts';

const desktop = useDesktop();

test.each(Object.keys(ERRANDS))('%s', async (name) => ERRANDS[name](await desktop.connect(), desktop.rig.home, 0));

test("a GTK 4 popover's items are clicked where they are drawn", async () => {
  const { act } = await desktop.connect();
  await act('open_app("Calculator")');
  const menu = `click(${control('button', 'Primary menu')})`;
  expect(await act(menu)).toContain('menuitemradio "Automatic" checked');
  await act(`click(${control('menuitemradio', 'Scientific')})`);
  expect(await act(menu)).toContain('menuitemradio "Scientific" checked');
});

test('a run is told the system, and the program that it opens gets none of its keys', async () => {
  const model = await mockModel([
    action('open_app("calculator")'),
    action(`type(${control('textbox')}, "12*12\\n")`),
    (prompt) => action(`done("${prompt.match(/textbox "" = "(\d+)"/)?.[1]}")`),
  ]);
  const env = { ...desktop.rig.env, OPENAI_API_KEY: 'sk-private', ERRAND_SECRET_PIN: 'private-pin' };
  const { code, stdout } = await errand(['run', 'What is 12 squared?', '--surface', 'desktop', ...model.args], { env });
  await model.close();
  expect([code, stdout.trim()]).toEqual([0, '144']);
  expect(model.prompts[0]).toMatch(/Linux/i);
  const inherited = readFileSync(`/proc/${desktop.rig.pids()[0]}/environ`, 'utf8');
  expect(inherited).toContain('DISPLAY=');
  expect(inherited).not.toMatch(/sk-private|private-pin/);
});

test('a long document shows the part in view, and find and read reach the rest', async () => {
  const path = join(desktop.rig.home, 'long.txt');
  writeFileSync(path, Array.from({ length: 900 }, (_, index) => `🙂 line ${index + 1} of many`).join('\n'));
  desktop.rig.launch('mousepad', [path]);
  const mcp = await desktop.connect();
  const top = await mcp.shows('line 1 of many');
  expect(top).toContain('More below');
  expect(top).not.toContain('line 700 ');
  await mcp.act('find("LINE 700 of")');
  expect(await mcp.shows('line 700 of many')).toContain('More above');
  expect(await mcp.act('read(3)')).toContain('line 900 of many');
  expect(await mcp.refused('read(9)')).toContain('ends with part 3');
});

test('the xa11y backend, as on macOS and Windows, writes and saves a file', async () => {
  const mcp = await desktop.connect(['--desktop-backend', 'xa11y']);
  const path = join(desktop.rig.home, 'old.txt');
  writeFileSync(path, 'old text');
  desktop.rig.launch('featherpad', [path]);
  const [, id] = (await mcp.shows('= "old text"')).match(/\[(\d+)\] textbox "" = "old text"/);
  await mcp.act(`type(${id}, ${JSON.stringify(MIXED)})`);
  expect(await mcp.act(`click(${control('menuitem', 'File')})`)).toContain('menuitem "Save As"');
  await mcp.act(`click(${control('menuitem', 'Save')})`);
  await expect.poll(() => readFileSync(path, 'utf8')).toBe(MIXED);
});
