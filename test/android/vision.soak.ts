import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { runSeeing, spotOf } from '../support/pictures.ts';
import { ANY, said, says } from '../support/prompts.ts';
import { BANK, SETTINGS } from './rig/apps.ts';
import { libraryOn, usePhone } from './rig/use-phone.ts';
import { button, field, HEIGHT, page, view, WIDTH } from './rig/views.ts';

const rig = usePhone({ mcp: false });
const CLICK = 'click(at("the red spot"))';

/** White, with a red spot around 800, 1800 and a blue one around 200, 600. */
function drawGame() {
  const png = new PNG({ width: WIDTH, height: HEIGHT });
  png.data.fill(255);
  for (const [x, y, colour] of [
    [800, 1800, [255, 0, 0]],
    [200, 600, [0, 0, 255]],
  ]) {
    for (let row = y - 20; row <= y + 20; row++)
      png.data.fill(Uint8Array.of(...colour, 255), (row * WIDTH + x - 20) * 4, (row * WIDTH + x + 21) * 4);
  }
  return PNG.sync.write(png, { filterType: 2, deflateLevel: 1 });
}
const GAME = drawGame();

/** Gives the run, and the input that the phone got, with each number to the nearest ten. */
async function play(calls, { env, ...options } = {}) {
  rig.system.faults.screencap = (args) => (args.includes('-p') ? { stdout: GAME } : undefined);
  const run = await runSeeing(libraryOn({ ...rig.server.env, ...env }), calls, options);
  const rounded = (word) => (/^\d+$/.test(word) ? Math.round(word / 10) * 10 : word);
  return { ...run, input: rig.device.runsOf('input').map((words) => words.map(rounded).join(' ')) };
}

const openGame = (...more) =>
  rig.system.open('Game', () =>
    page(
      view('SurfaceView', [0, 0, WIDTH, HEIGHT]),
      button('Quit', [40, 60, 300, 200], () => {}),
      more,
    ),
  );

test('a game is pictured at a smaller scale, and each gesture lands where its point is on the display', async () => {
  openGame();
  const { images, input } = await play([
    `${CLICK}\ndrag(at("the blue spot"), control("button", "Quit"))\nscroll("down", at("the red spot"))\ntype(at("the blue spot"), "a b\\n")`,
  ]);
  expect([images[0].width, images[0].height, spotOf(images[0].png, 'red')]).toEqual([705, 1568, { x: 522, y: 1176 }]);
  expect(input).toEqual([
    'tap 800 1800',
    'draganddrop 200 600 170 130 1500',
    'swipe 800 1800 800 1080 700',
    'tap 200 600',
    'text a b',
    'keyevent KEYCODE_ENTER',
  ]);
});

test('text meant for a point does not go to a field that keeps the keyboard', async () => {
  const chat = { text: 'draft', hint: 'Chat' };
  openGame(field(chat, [40, 240, 1000, 380]));
  rig.system.focus = chat;
  const { said: effects } = await play(['type(at("the blue spot"), "x")']);
  expect([effects[0], chat.text]).toEqual([
    expect.stringMatching(said('errors/focus-elsewhere', { id: ANY })),
    'draft',
  ]);
});

test('a screen that never idles is pictured and touched, unless it could be showing a secret', async () => {
  rig.system.faults.uiautomator = () => ({ stderr: 'ERROR: could not get idle state.\n' });
  const { images, input, prompts } = await play([CLICK]);
  expect([spotOf(images[0].png, 'blue'), input]).toEqual([{ x: 131, y: 392 }, ['tap 800 1800']]);
  expect(prompts[0]).toContain('never goes idle');
  const guarded = await play([], { env: { ERRAND_SECRET_PIN: '4417-2290' } });
  expect([guarded.images, guarded.prompts[0]]).toEqual([
    [undefined],
    expect.stringContaining(says('errors/vision/black')),
  ]);
});

test('an ordinary screen needs no picture, and a secure window gives none', async () => {
  rig.system.launch(SETTINGS);
  expect((await play([])).images).toEqual([undefined]);
  rig.system.launch(BANK);
  const { images, prompts, said: effects } = await play([CLICK], { vision: 'on' });
  expect([images[0], prompts[0]]).toEqual([
    undefined,
    expect.stringContaining(says('vision/no-picture', { reason: says('errors/android/secure-window') })),
  ]);
  expect(effects[0]).toContain(says('errors/android/secure-window'));
});
