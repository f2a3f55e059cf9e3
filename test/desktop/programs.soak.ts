import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { errand } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { said } from '../support/prompts.ts';
import { control, useDesktop } from './desktop.ts';
import { ERRANDS } from './errands.ts';

const desktop = useDesktop();

test.each(Object.keys(ERRANDS))('%s', async (name) => ERRANDS[name](await desktop.connect(), desktop.rig.home, 0));

test('a run is told the system, and the program that it opens gets none of its keys', async () => {
  const model = await mockModel([
    action('open_app("order form")'),
    (prompt) => action(`done("${prompt.match(/"Delivery" = "(\w+)"/)?.[1]}")`),
  ]);
  const env = { ...desktop.rig.env, OPENAI_API_KEY: 'sk-private', ERRAND_SECRET_PIN: 'private-pin' };
  const { code, stdout } = await errand(['run', 'How is it sent?', '--surface', 'desktop', ...model.args], { env });
  await model.close();
  expect([code, stdout.trim()]).toEqual([0, 'Standard']);
  expect(model.prompts[0]).toMatch(/Linux/i);
  const inherited = readFileSync(`/proc/${desktop.rig.pids()[0]}/environ`, 'utf8');
  expect(inherited).toContain('DISPLAY=');
  expect(inherited).not.toMatch(/sk-private|private-pin/);
});

test('a long document shows the part in view, and find and read reach the rest', async () => {
  const path = join(desktop.rig.home, 'long.txt');
  writeFileSync(path, Array.from({ length: 900 }, (_, index) => `🙂 line ${index + 1} of many`).join('\n'));
  desktop.rig.launch('mousepad', [path]);
  const hands = await desktop.open();
  const top = await hands.shows('line 1 of many');
  expect(top).toContain('More below');
  expect(top).not.toContain('line 700 ');
  await hands.act('find("LINE 700 of")');
  expect(await hands.shows('line 700 of many')).toContain('More above');
  expect(await hands.act('read(3)')).toContain('line 900 of many');
  expect(await hands.refused('read(9)')).toMatch(said('errors/desktop/no-such-part', { parts: 3 }));
});

test('the xa11y backend, as on macOS and Windows, types and clicks', async () => {
  const { act } = await desktop.open({ desktopBackend: 'xa11y' });
  const [, id] = /\[(\d+)\] textbox/.exec(await act('open_app("Order Form")'));
  expect(await act(`type(${id}, "Zoë 你好\\n")`)).toContain('Entered Zoë 你好');
  expect(await act(`click(${control('button', 'Apple')})`)).toContain('Apple clicked');
});
