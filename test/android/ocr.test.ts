import { createErrand } from 'errand-agent';
import { beforeAll, expect, test } from 'vitest';
import { cleanEnv, tempDir } from '../support/cli.ts';
import { says } from '../support/prompts.ts';
import { BANK } from './rig/apps.ts';
import { libraryOn, usePhone } from './rig/use-phone.ts';
import { button, HEIGHT, page, view, WIDTH } from './rig/views.ts';

const rig = usePhone({ mcp: false });
const PLACES = { Quit: [170, 130], 'Start level': [540, 900], Shop: [540, 1500] };

/** The stand-in draws nothing, so a browser draws the game, with text as large as a phone's. */
let game;
beforeAll(async () => {
  const labels = Object.entries(PLACES).map(
    ([label, [x, y]]) => `<p style="left:${x - 130}px;top:${y - 60}px">${label}</p>`,
  );
  const style = `body { background: #124 } p { position: absolute; margin: 0; width: 260px; text-align: center;
    font: 42px/120px sans-serif; color: #fff; background: #c33; border-radius: 30px }`;
  const folder = tempDir({ 'game.html': `<style>${style}</style>${labels.join('')}` });
  const errand = createErrand({ env: cleanEnv() });
  const workspace = await errand.open({ url: `${folder}/game.html`, viewport: `${WIDTH}x${HEIGHT}` });
  game = Buffer.from(await workspace.screenshot());
  await errand.close();
});

function open(env) {
  rig.system.faults.screencap = (args) => (args.includes('-p') ? { stdout: game } : undefined);
  return libraryOn({ ...rig.server.env, ...env }).open();
}
const wordsOn = async (workspace) =>
  (await workspace.observe()).screen.nodes.filter(({ role }) => role === 'ocr').map(({ name }) => name);
const touches = () =>
  rig.device.runsOf('input').map(([kind, x, y]) => [kind, ...[x, y].map((at) => Math.round(at / 20) * 20)]);

test("a game's words are found and tapped, and its real button is listed once", async () => {
  rig.system.open('Game', () =>
    page(
      view('SurfaceView', [0, 0, WIDTH, HEIGHT]),
      button('Quit', [40, 60, 300, 200], () => {}),
    ),
  );
  const workspace = await open();
  expect(await wordsOn(workspace)).toEqual(['Start level', 'Shop']);
  const { ok, effects } = await workspace.act('find("shop")\nclick(control("ocr", "Start level"))');
  expect([ok, touches()], effects).toEqual([true, [['tap', 540, 900]]]);
});

test('a phone that gives no dump is worked by its words, unless it is secure or could be showing a secret', async () => {
  rig.system.faults.uiautomator = () => ({ stderr: 'ERROR: could not get idle state.\n' });
  const workspace = await open();
  const { ok, text } = await workspace.act('long_press(control("ocr", "Shop"))');
  expect([ok, touches()], text).toEqual([true, [['swipe', 540, 1500]]]);
  expect(text).toContain(says('vision/ocr', { partial: false }));
  rig.system.launch(BANK);
  expect(await wordsOn(workspace)).toEqual([]);
  await workspace.close();
  rig.system.open('Game', () => page());
  expect(await wordsOn(await open({ ERRAND_SECRET_PIN: '4417-2290' }))).toEqual([]);
});
