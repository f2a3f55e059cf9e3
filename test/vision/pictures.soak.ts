import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createErrand, scriptedModel } from 'errand-agent';
import { expect, test } from 'vitest';
import { agentRig } from '../support/agent.ts';
import { cleanEnv, errand, tempDir } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { action } from '../support/mock-model.ts';
import { colourAt, readPng, runSeeing, spotOf } from '../support/pictures.ts';
import { said } from '../support/prompts.ts';
import { BOARD, FORM } from './pages.ts';

const SECRET = 'tangerine-4417';
const SHOWN = `<b style="color:#f0f">${SECRET}</b>`;
const ECHOES = {
  sentence: `The code that you gave is ${SHOWN}.`,
  listing: `<pre style="color:#f0f">\n \n \n${SECRET}\n </pre>`,
  label: `<label>Send it to ${SHOWN} <input></label>`,
};
const rig = agentRig({
  '/board': BOARD,
  '/form': FORM,
  '/framed': '<p>Game</p><iframe src=/board width=800 height=500></iframe>',
  '/echo': (_request, _response, url) =>
    `${BOARD}<div style="position:absolute;top:400px;font:bold 30px sans-serif">${ECHOES[url.search.slice(1)]}`,
});
const at = (path) => ({ url: rig.site.origin + path, viewport: '700x600' });
const WHITE = [255, 255, 255];

test('auto sends a picture of a canvas, also in a frame, and none of a page that its text covers', async () => {
  const go = (path) => `navigate("${rig.site.origin}${path}")`;
  const { images, prompts, events } = await runSeeing(
    rig.errand,
    [go('/board'), go('/form'), go('/framed')],
    at('/form'),
  );
  expect(images.map(Boolean)).toEqual([false, true, false, true]);
  expect(prompts.map((prompt) => prompt.includes('at("'))).toEqual([false, true, false, true]);
  expect(spotOf(images[1].png, 'red')).toEqual({ x: 580, y: 320 });
  const asked = events.filter(({ type }) => type === 'asked');
  expect(asked[1].picture).toEqual({ width: 700, height: 600 });
  expect(JSON.stringify(asked)).not.toContain(images[1].png.slice(0, 100));
});

test('on sends one at every step, scaled to the limits, with a box where each control is', async () => {
  const { images } = await runSeeing(rig.errand, ['wait(0)'], { ...at('/form'), vision: 'on', viewport: '3136x1000' });
  expect(images.map(({ width, height }) => [width, height])).toEqual(Array(2).fill([1568, 500]));
  const picture = readPng(images[0].png);
  const [edge, beside] = [colourAt(picture, 549, 285), colourAt(picture, 552, 285)];
  expect(Math.max(...edge) - Math.min(...edge)).toBeGreaterThan(100);
  expect([colourAt(picture, 500, 289), beside]).toEqual([edge, WHITE]);
});

test('off sends none, and refuses at()', async () => {
  const run = await runSeeing(rig.errand, ['click(at("the red spot"))'], { ...at('/board'), vision: 'off' });
  expect(run.images).toEqual([undefined, undefined]);
  expect(run.said[0]).toMatch(said('errors/vision/unavailable'));
});

test('for a model that takes no pictures, prompt and grammar are the same whatever the setting', async () => {
  const notices = [];
  const own = createErrand({ env: cleanEnv(), reporter: { notice: (text) => notices.push(text), progress() {} } });
  const asked = [];
  for (const vision of ['off', 'auto', 'on']) {
    const model = { ...scriptedModel([action('done("ok")')]), constrained: true };
    await own.run('Look.', { ...at('/board'), model, vision, clock: new Date(0) });
    const { signal: _signal, onWait: _onWait, ...request } = model.requests[0];
    asked.push(request);
  }
  await own.close();
  expect(asked[0].constraint.forms.length).toBeGreaterThan(3);
  expect(asked.slice(1)).toEqual([asked[0], asked[0]]);
  expect(notices).toEqual(['scripted takes no pictures, so it is sent none.']);
});

test('the evaluator sees the canvas too', async () => {
  const evaluator = scriptedModel(['{"reason": "It is drawn.", "verdict": "confirmed"}'], { images: true });
  await runSeeing(rig.errand, [], { ...at('/board'), verify: true, modelFor: { evaluator } });
  expect(spotOf(evaluator.requests[0].image.png, 'blue')).toEqual({ x: 150, y: 120 });
});

test('a secret is black for the agent and for the grounding model, or else there is no picture', async () => {
  const own = createErrand({ env: cleanEnv({ ERRAND_SECRET_CODE: SECRET }) });
  const shows = async (errand, echo) => {
    const { images, grounding } = await runSeeing(errand, ['click(at("the red spot"))'], at(`/echo?${echo}`));
    return [...images, grounding.requests[0]?.image].map(
      (image) => image && spotOf(image.png, 'magenta') !== undefined,
    );
  };
  const seen = [];
  for (const echo of Object.keys(ECHOES)) seen.push(await shows(own, echo));
  await own.close();
  expect(seen).toEqual([Array(3).fill(false), Array(3).fill(false), Array(3).fill(undefined)]);
  expect(await shows(rig.errand, 'sentence')).toEqual(Array(3).fill(true));
});

test('observe --screenshot saves the marked picture, or says why it cannot', async () => {
  const cwd = tempDir({ taken: '' });
  const observe = (file) => errand(['observe', '--url', at('/form').url, '--screenshot', file], { cwd });
  const [saved, blocked] = await Promise.all([observe('shots/form.png'), observe('taken/form.png')]);
  expect(saved.stdout).toContain('[2] button "Send"');
  expect(colourAt(readPng(readFileSync(join(cwd, 'shots/form.png'))), 1000, 579)).toEqual([0, 85, 204]);
  expect(blocked).toMatchObject({ code: 2, stderr: expect.stringContaining('Cannot use') });
  expect(existsSync(join(cwd, 'taken/form.png'))).toBe(false);
});

test('a script that passes a canvas loads no model', async () => {
  const script = `# url: ${at('/board').url}\nwait(0)\ndone("seen")`;
  const path = join(tempDir({ 'look.py': script }), 'look.py');
  const run = await rig.errand.replay(path, { model: 'compatible:needs-an-address' }).result;
  expect(run).toMatchObject({ status: 'done', answer: 'seen' });
});

test('with --vision on, MCP returns the picture beside the screen', async ({ onTestFinished }) => {
  const mcp = await connectMcp(['--vision', 'on', '--url', at('/board').url]);
  onTestFinished(mcp.close);
  const { content } = await mcp.client.callTool({ name: 'observe', arguments: {} });
  expect(spotOf(content[1].data, 'red')).toEqual({ x: 580, y: 320 });
  // The default model is the embedded one, which is not loaded for this.
  expect(await mcp.act('click(at("the red spot"))')).toMatch(said('errors/vision/unavailable'));
});
