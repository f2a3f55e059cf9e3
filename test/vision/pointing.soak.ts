import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scriptedModel } from 'errand-agent';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { readPoint } from '../../src/extensions/vision/read-point.ts';
import { browserFlags } from '../../src/surfaces/browser/cdp/flags.ts';
import { findBrowser } from '../../src/surfaces/browser/find-browser.ts';
import { agentRig } from '../support/agent.ts';
import { tempDir } from '../support/cli.ts';
import { colourFinder, runSeeing } from '../support/pictures.ts';
import { ANY, said } from '../support/prompts.ts';
import { BOARD } from './pages.ts';

const rig = agentRig({ '/': BOARD });
const CLICK = 'click(at("the red spot"))';
const HIT = ['mousedown red', 'mouseup red'];

/** Runs calls on the board, and adds what reached its canvas. */
async function onBoard(calls, { path = '/', ...options } = {}) {
  const workspace = await rig.errand.open({
    url: rig.site.origin + path,
    viewport: options.viewport ?? '700x400',
  });
  try {
    return { ...(await runSeeing(workspace, calls, options)), log: await workspace.evaluate('log') };
  } finally {
    await workspace.close();
  }
}

test.each([
  ['at scale 1', {}],
  ['in a picture that was scaled down', { viewport: '2000x400' }],
  ['from 0 to 1000', { coordinates: '0-1000' }],
])('a grounded click lands on its target %s', async (_, options) => {
  expect((await onBoard([CLICK], options)).log).toEqual(HIT);
});

test('a grounded click lands on its target at scale 2', async ({ onTestFinished }) => {
  const profile = tempDir();
  const flags = browserFlags({ viewport: '900x700' }, profile).filter((flag) => !/pipe|no-startup-window/.test(flag));
  const program = findBrowser({ browser: process.env.ERRAND_BROWSER }, tempDir());
  const browser = spawn(
    program,
    [...flags, '--force-device-scale-factor=2', '--remote-debugging-port=0', 'about:blank'],
    { stdio: 'ignore' },
  );
  onTestFinished(async () => void (browser.kill() && (await once(browser, 'exit'))));
  const portFile = join(profile, 'DevToolsActivePort');
  const port = await vi.waitUntil(() => existsSync(portFile) && readFileSync(portFile, 'utf8').split('\n')[0], 30_000);
  const workspace = await rig.errand.open({ url: rig.site.origin, cdp: `http://127.0.0.1:${port}` });
  await runSeeing(workspace, [CLICK]);
  expect(await workspace.evaluate('[devicePixelRatio, log]')).toEqual([2, HIT]);
  await workspace.close();
});

test('typing, scrolling and dragging take a point, and the journal keeps it readable', async () => {
  const calls = [
    'type(at("the red spot"), "ab\\n")',
    'scroll("up", at("the blue spot"))',
    'drag(at("the blue spot"), at("the red spot"))',
  ];
  const { log, events, said: effects } = await onBoard(calls);
  expect(log).toEqual([...HIT, 'a', 'b', 'Enter', 'wheel blue -1', 'mousedown blue', 'mouseup red']);
  expect(effects[0]).toMatch(said('effects/typed-at-point'));
  expect(events.filter(({ type }) => type === 'calling').map(({ call }) => call)).toEqual([...calls, 'done("ok")']);
  expect(events.find(({ type }) => type === 'grounded')).toMatchObject({ description: 'the red spot', x: 580, y: 320 });
});

test('a point on a listed field replaces its text', async () => {
  const { said: effects } = await onBoard(['type(at("the green field"), "new")'], { path: '/?field' });
  expect(effects[0]).toContain('textbox "Name" = "new"');
});

test('a change of the picture is progress, and no change is not', async () => {
  const { said: effects, status } = await onBoard([...Array(5).fill('click(at("the green spot"))'), CLICK, CLICK]);
  expect(effects.slice(0, 6)).toEqual([...Array(5).fill('The picture changed.'), 'Nothing changed.']);
  expect(effects[6]).toMatch(/already|same/);
  expect(status).toBe('done');
});

test('a client’s calls have at() too', async () => {
  const workspace = await rig.errand.open({ url: rig.site.origin, modelFor: { grounding: colourFinder() } });
  expect((await workspace.act(CLICK)).ok).toBe(true);
  expect(await workspace.evaluate('log')).toEqual(HIT);
  await workspace.close();
});

test("the picture's own size is not taken for its corner", async () => {
  const grounding = scriptedModel(['{700, 400}'], { images: true });
  const { said: effects, log } = await onBoard(['click(at("a"))'], { modelFor: { grounding } });
  expect(effects[0]).toMatch(said('errors/vision/outside', { x: 700, y: 400, width: 700, height: 400 }));
  expect(log).toEqual([]);
});

test('nothing is touched without a good point, or without the yes that --confirm-submit asks for', async () => {
  const replies = ['{"x": 1500, "y": 20}', '{"found": false}', 'It is on the left.', 'See (1, 2) or (3, 4).'];
  const grounding = scriptedModel(replies, { images: true });
  const calls = [
    ...['a', 'b', 'c'].map((name) => `click(at("${name}"))`),
    'wait(0)',
    'select(at("d"), "x")',
    'click(at(3, 4))',
  ];
  const { said: effects, log, prompts } = await onBoard(calls, { modelFor: { grounding } });
  expect(effects[0]).toMatch(said('errors/vision/outside', { x: 1500, y: 20, width: 700, height: 400 }));
  expect(effects[1]).toMatch(said('errors/vision/not-found', { description: 'b' }));
  expect(effects[2]).toMatch(said('errors/vision/no-point', { description: 'c' }));
  expect(effects[4]).toContain('id cannot be at(…)');
  expect(prompts.at(-1)).toMatch(said('errors/call-syntax', { line: ANY, expected: 'at' }));

  const confirm = vi.fn(async () => false);
  const declined = await onBoard([CLICK], { confirmSubmit: true, user: { confirm } });
  expect(confirm.mock.calls[0][0]).toContain('click on "the red spot"');
  expect([log, declined.log, declined.grounding.requests]).toEqual([[], [], []]);
});

test('a point is read in the notations of grounding models, and never out of other numbers', () => {
  const notations = [
    (x, y) => `\`\`\`json\n{"y": ${y}, "x": ${x}}\n\`\`\``,
    (x, y) => `<think>Not (5, 5).</think>(${x},${y})`,
    (x, y) => `[{"point_2d": [${x}, ${y}], "label": "key 7"}]`,
    (x, y) => `<point>${x} ${y}</point>`,
    (x, y) => `pyautogui.click(x=${x}, y=${y})`,
  ];
  const coordinate = fc.integer({ min: -50, max: 40_000 }).map((tenths) => tenths / 10);
  fc.assert(
    fc.property(coordinate, coordinate, fc.constantFrom(...notations), (x, y, write) => {
      expect(readPoint(write(x, y))).toEqual({ x, y });
    }),
    { seed: 9 },
  );
  for (const unclear of ['', 'Button 2 of 3.', '{"bbox_2d": [1, 2, 3, 4]}', '[{"point": [300, 200]}]']) {
    expect(readPoint(unclear)).toBeUndefined();
  }
});
