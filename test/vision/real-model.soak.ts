// A real vision model, SmolVLM-256M, behind the OpenAI-compatible server of Python's transformers.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scriptedModel } from 'errand-agent';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { freePort, pipInstall, run, startServer } from '../../bench/apps/lib/system.mjs';
import { agentRig } from '../support/agent.ts';
import { tempDir } from '../support/cli.ts';
import { readPng } from '../support/pictures.ts';

const folder = join(tmpdir(), 'errand-model-servers', 'transformers-5.27.1');
const weights = join(folder, 'SmolVLM-256M-Instruct');

async function install() {
  await pipInstall(folder, ['torch==2.13.0', 'transformers[serving]==5.27.1', 'pillow==13.0.0']);
  const download = ['download', 'HuggingFaceTB/SmolVLM-256M-Instruct', '--exclude', 'onnx/*', '--local-dir', weights];
  await run(join(folder, 'venv/bin/hf'), download, { env: { HF_HUB_DISABLE_TELEMETRY: '1' } });
  // It would otherwise look at a picture as 13 tiles, each of which takes seconds on a processor.
  const path = join(weights, 'preprocessor_config.json');
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), do_image_splitting: false }));
  writeFileSync(join(folder, 'installed'), '');
}

/** Every request to the model, as it was sent. */
const sent = [];
const stops = [];
let baseUrl;
beforeAll(async () => {
  if (!existsSync(join(folder, 'installed'))) await install();
  const [port, front] = [await freePort(), await freePort()];
  const args = ['serve', '--host', '127.0.0.1', '--port', `${port}`, '--device', 'cpu', '--dtype', 'float32'];
  const env = { HF_HUB_OFFLINE: '1', HF_HUB_DISABLE_TELEMETRY: '1', OMP_NUM_THREADS: '1' };
  stops.push(await startServer({ program: join(folder, 'venv/bin/transformers'), args, env }, port));
  const recorder = createServer(async (request, response) => {
    const [{ method, url }, body] = [request, await text(request)];
    if (body) sent.push(JSON.parse(body));
    const headers = { 'content-type': 'application/json' };
    const reply = await fetch(`http://127.0.0.1:${port}${url}`, { method, headers, body: body || undefined });
    response.writeHead(reply.status, { 'content-type': reply.headers.get('content-type') }).end(await reply.text());
  });
  recorder.listen(front, '127.0.0.1');
  stops.push(() => recorder.close());
  baseUrl = `http://127.0.0.1:${front}/v1`;
}, 1_800_000);
afterAll(() => Promise.all(stops.map((stop) => stop())));

const canvas = (
  script,
) => `<title>Picture</title><body style="margin:0;overflow:hidden"><canvas id=board></canvas><script>
  Object.assign(board, { width: innerWidth, height: innerHeight });
  const [pen, w, h, log] = [board.getContext('2d'), innerWidth, innerHeight, []];
  const disc = (colour, x, y, radius) => { pen.fillStyle = colour; pen.beginPath(); pen.arc(x, y, radius, 0, 7); pen.fill(); };
  const word = (text, x, y) => { pen.font = 'bold ' + h / 8 + 'px sans-serif'; pen.textAlign = 'center'; pen.fillText(text, x, y); };
  board.onclick = ({ offsetX, offsetY }) => log.push([offsetX / w, offsetY / h]);
  ${script}</script>`;
const SPOTS = [
  [0.2, 0.25],
  [0.8, 0.25],
  [0.8, 0.75],
];
const rig = agentRig({
  '/a': canvas("disc('red', w / 2, h / 2, h / 3)"),
  '/b': canvas("disc('green', w / 2, h / 2, h / 3)"),
  '/corner': canvas("word('HARBOUR', w * 0.75, h * 0.95)"),
  ...Object.fromEntries(
    SPOTS.map(([x, y], index) => [`/spot${index}`, canvas(`disc('red', w * ${x}, h * ${y}, h / 8)`)]),
  ),
});

// With OCR off, no text in the prompt tells what is drawn.
const common = () => ({ baseUrl, ocr: false, temperature: 0, maxOutputTokens: 24, freezeMemory: true });
// A model of this size cannot follow the usual prompt, and copies any text of the screen, so it gets the question alone.
const prompts = tempDir({
  'request.md': '{{ turn("user") }}{% if not task %}{{ screen }}<action>{% endif %}{{ task }}',
});

async function ask(path, question, options) {
  const replies = [];
  const onEvent = (event) => event.type === 'replied' && replies.push(event.text);
  const own = { url: rig.site.origin + path, model: `compatible:${weights}`, prompts: [prompts], maxSteps: 1, onEvent };
  const result = await rig.errand.run(question, { ...common(), ...own, ...options });
  expect(replies, JSON.stringify(result)).toHaveLength(1);
  const picture = [sent.at(-1).messages.at(-1).content].flat().find((part) => part.image_url)?.image_url.url;
  const { width, height } = picture ? readPng(picture.split(',')[1]) : {};
  console.log(`${path} (${width}x${height}): ${replies[0]}`);
  return { reply: replies[0].toLowerCase(), size: picture && [width, height] };
}

test('the picture arrives and is understood: the same question gets the colour of each canvas', async () => {
  const question = 'What color is the circle?';
  expect(await ask('/a', question)).toEqual({ reply: expect.stringContaining('red'), size: [1280, 720] });
  expect((await ask('/b', question)).reply).toContain('green');
  expect(await ask('/b', question, { vision: 'off' })).toEqual({ reply: expect.not.stringContaining('green') });
});

test('a large screen is scaled whole and in proportion, and a word in its far corner is read', async () => {
  const { reply, size } = await ask('/corner', 'What word is written in the image?', { viewport: '2560x1440' });
  expect(size).toEqual([1429, 804]);
  expect(reply).toContain('harbour');
});

test('asked to point, it gives a point in the picture, or nothing is touched', async () => {
  for (const [index, spot] of SPOTS.entries()) {
    const workspace = await rig.errand.open({ url: `${rig.site.origin}/spot${index}` });
    const model = scriptedModel(['<action>click(at("the red circle"))</action>', '<action>done("ok")</action>']);
    const events = [];
    const modelFor = { grounding: `compatible:${weights}` };
    await workspace.run('Click it.', { ...common(), model, modelFor, onEvent: (event) => events.push(event) });
    const [clicks, { ok, code }] = [await workspace.evaluate('log'), events.find(({ type }) => type === 'called')];
    const replies = events
      .filter(({ type, role }) => type === 'replied' && role === 'grounding')
      .map(({ text }) => text);
    console.log(JSON.stringify({ spot, replies, clicks, code }));
    expect(replies.length).toBeGreaterThan(0);
    expect(clicks).toHaveLength(ok ? 1 : 0);
    if (!ok) expect(code).toMatch(/^errors\/vision\/(no-point|not-found|outside)$/);
    await workspace.close();
  }
});
