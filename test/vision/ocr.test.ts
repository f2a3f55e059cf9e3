import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createErrand } from 'errand-agent';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { misreadings } from '../../src/extensions/secrets/misread.ts';
import { agentRig } from '../support/agent.ts';
import { cleanEnv, errand, tempDir } from '../support/cli.ts';
import { colourAt, readPng } from '../support/pictures.ts';
import { says } from '../support/prompts.ts';
import { serveSite } from '../support/site.ts';
import { FORM, LABELS, MENU } from './pages.ts';

const rig = agentRig({
  '/': MENU,
  '/form': FORM,
  '/far': '<p style="height:3000px">Games</p><iframe src="/" width=800 height=400></iframe>',
  '/framed': '<iframe src="/" style="margin:90px 0 0 150px" width=800 height=400></iframe><p style="height:3000px">',
});

const mayBeDrawn = (text) => says('effects/browser/not-found', { text, gaps: { drawn: true } });
const click = (label) => `click(control("ocr", ${JSON.stringify(label)}))`;
const wordsOn = ({ screen }) => screen.nodes.filter(({ role }) => role === 'ocr').map(({ name }) => name);

async function open(path, options, errand = rig.errand) {
  const workspace = await errand.open({ url: rig.site.origin + path, viewport: '1000x520', ...options });
  onTestFinished(workspace.close);
  return workspace;
}

function ownErrand(env) {
  const [cache, notices] = [tempDir(), []];
  vi.stubEnv('XDG_CACHE_HOME', cache);
  const reporter = { notice: (text) => notices.push(text), progress() {} };
  const errand = createErrand({ env: cleanEnv(env), reporter });
  onTestFinished(() => errand.close().finally(vi.unstubAllEnvs));
  return { errand, cache, notices };
}

test('ten buttons on a canvas are listed, clicked by name and found, with no model', async () => {
  const workspace = await open('/');
  const first = await workspace.observe();
  expect(wordsOn(first)).toEqual(LABELS);
  expect(first.text).toMatch(/button "Help"\n\[3\] ocr "New game" \| \[4\] ocr "Load"/);
  expect(first.text).toContain(says('vision/ocr', { partial: false }));

  const { ok, effects, text } = await workspace.act(LABELS.map(click).join('\n'));
  expect([ok, await workspace.evaluate('log')], effects).toEqual([true, LABELS]);
  expect(effects).toContain('ocr "You chose Level 2"');
  expect(text).toContain('[4] ocr "Load"');

  const told = async (call) => (await workspace.act(call)).effects;
  expect(await told('find("high SCORE")')).toBe(
    says('effects/vision/found', { count: 1, matches: ['[7] ocr "High scores"'] }),
  );
  expect(await told('find("Credits")')).toBe(mayBeDrawn('Credits'));
  expect(await told('read()')).toMatch(/Arcade[\s\S]*ocr "Sound off"/);
  expect(await told('click(control("button", "Save"))')).toContain('[5] ocr "Save"');
  expect(await told('press("Enter", 4)')).toContain(says('errors/vision/only-pixels', { id: 4, call: 'press' }));
});

test('find does not deny a word that a canvas out of view may show', async () => {
  const workspace = await rig.errand.open({ url: `${rig.site.origin}/far` });
  onTestFinished(() => workspace.close());
  expect((await workspace.act('find("Load")')).effects).toBe(mayBeDrawn('Load'));
});

test('words that moved after the look are clicked where they are, and those that went are not', async () => {
  // The page changes while the user is asked, which is after the last look.
  const changes = ['paint(["Delete", "Keep"])', 'paint(["Delete", "Delete"])'];
  const confirm = async () => (await workspace.evaluate(`${changes.shift()}; true`)) === true;
  const workspace = await open('/', { confirmSubmit: true, user: { confirm } });
  await workspace.evaluate('paint(["Keep", "Delete"])');
  expect((await workspace.act(click('Keep'))).ok).toBe(true);
  expect((await workspace.act(click('Keep'))).effects).toContain(says('errors/vision/words-gone', { name: 'Keep' }));
  expect(await workspace.evaluate('log')).toEqual(['Keep']);
});

test('a name is read in a highlight that it touches, and when it is underlined', async () => {
  const workspace = await open('/');
  await workspace.evaluate(`paint([]);
    pen.font = '14px sans-serif';
    const half = Math.floor(pen.measureText('April.txt').width / 2);
    pen.fillStyle = '#36d';
    pen.fillRect(100 - half - 1, 90, 2 * half + 2, 21);
    write('April.txt', 100, 100, '#fff');
    write('Read the terms', 400, 100);
    pen.fillRect(348, 107, 104, 1)`);
  expect(wordsOn(await workspace.observe())).toEqual(['April.txt', 'Read the terms']);
});

test('a canvas in a frame of a scrolled page is clicked in the right place', async () => {
  const workspace = await open('/framed');
  await workspace.evaluate('scrollTo(0, 70)');
  await workspace.act(click('Level 2'));
  expect(await workspace.evaluate('frames[0].eval("log")')).toEqual(['Level 2']);
});

test('a model that takes no pictures works the canvas, and its run replays as a script', async () => {
  const replies = ['<action>click(5)</action>', '<action>done("You chose Save")</action>'];
  const { status, prompts, requests } = await rig.run('/', replies);
  expect([status, requests[0].image]).toEqual(['done', undefined]);
  expect(prompts[0]).toContain(says('vision/ocr', { partial: false }));
  expect(prompts[1]).toContain('ocr "You chose Save"');
  const options = { env: { ERRAND_HOME: rig.home } };
  const { stdout: script } = await errand(['runs', 'export', 'last'], options);
  expect(script).toContain(click('Save'));
  const replayed = await errand(['replay', join(tempDir({ 'menu.py': script }), 'menu.py')], options);
  expect(replayed, replayed.stderr).toMatchObject({ code: 0 });
});

test('--confirm-submit asks before drawn words are clicked', async () => {
  const confirm = vi.fn(async () => false);
  const workspace = await open('/', { confirmSubmit: true, user: { confirm } });
  expect((await workspace.act(click('Save'))).ok).toBe(false);
  expect(confirm.mock.calls[0][0]).toContain('click on what looks like "Save"');
  expect(await workspace.evaluate('log')).toEqual([]);
});

test('a secret that is drawn stays hidden, also when it is misread or wrapped, and is black in pictures', async () => {
  const { errand, cache } = ownErrand({ ERRAND_SECRET_KEY: 'Xk0O-l1Iq9-Wm7Zp44', ERRAND_SECRET_PIN: '48213' });
  // Data that was cut short is replaced on the way.
  mkdirSync(join(cache, 'errand/ocr/1.0.0'), { recursive: true });
  writeFileSync(join(cache, 'errand/ocr/1.0.0/eng.traineddata.gz'), Buffer.from('1f8b0800', 'hex'));
  const workspace = await open('/', {}, errand);
  await workspace.evaluate(`paint(['Save']);
    write('Your key is Xk0O-l1Iq9-Wm7Zp44 today', 200, 100);
    write('Xk0O-l1I', 100, 200); write('Other words', 400, 200); write('q9-Wm7Zp44', 100, 218);
    write('PIN 48213', 600, 100)`);
  const rest = wordsOn(await workspace.observe()).filter((name) => name !== '[secret:KEY]');
  expect(rest).toEqual(['Save', 'Your key is [secret:KEY] today', 'PIN [secret:PIN]', 'Other words']);
  const picture = readPng(await workspace.screenshot());
  const isBlack = (y) => [0, 1, 2, 3, 4, 5, 6, 7].every((step) => colourAt(picture, 116 + step, y).join() === '0,0,0');
  expect([160, 260, 278, 320].map(isBlack)).toEqual([true, true, true, false]);
});

test('a value is found with any one character in eight misread, and other words are left', () => {
  const value = fc.stringMatching(/^[A-Za-z0-9]{8,32}$/);
  fc.assert(
    fc.property(value, fc.nat(), fc.constantFrom('', 'é', 'w', 'rn', ' '), (secret, place, wrong) => {
      const at = place % secret.length;
      const read = (secret.slice(0, at) + wrong + secret.slice(at + 1)).split(' ').filter((part) => part.length > 1);
      const found = misreadings(['Ключ', 'сюда', ...read, 'Конец', 'текста'], secret);
      expect([found[0], found.at(-1), ...found.slice(2, -2)]).toEqual([false, false, ...read.map(() => true)]);
    }),
    { seed: 24 },
  );
  expect(misreadings(['Password', 'Total', '2291'], 'Password-77Qx2291')).toEqual([false, false, false]);
});

test('nothing is fetched for a screen that is not drawn or under --no-ocr, and a failed fetch is told once', async () => {
  const registry = await serveSite({});
  onTestFinished(registry.close);
  const { errand, cache, notices } = ownErrand({ npm_config_registry: registry.origin, npm_config_cache: tempDir() });
  const ocrLanguage = ['deu'];
  await (await open('/form', { ocrLanguage }, errand)).observe();
  expect(wordsOn(await (await open('/', { ocrLanguage, ocr: false }, errand)).observe())).toEqual([]);
  expect([registry.hits, notices, existsSync(join(cache, 'errand/ocr'))]).toEqual([[], [], false]);

  const workspace = await open('/', { ocrLanguage }, errand);
  await workspace.observe();
  const asked = registry.hits.length;
  expect((await workspace.observe()).text).toContain(says('vision/no-ocr'));
  expect([asked > 0, registry.hits.length]).toEqual([true, asked]);
  expect(notices).toEqual([expect.stringContaining('Fetching'), expect.stringMatching(/@tesseract.js-data\/deu.*404/)]);
  await expect(open('/', { ocrLanguage: ['../x'] }, errand)).rejects.toThrow("Tesseract's codes");
});
