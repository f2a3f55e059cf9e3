import { scriptedModel } from 'errand-agent';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { agentRig, COUNTER, press, textOf } from '../support/agent.ts';
import { errand, tempDir } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { serveSite } from '../support/site.ts';
import { tinyModel } from './tiny-model.ts';

vi.stubEnv('XDG_CACHE_HOME', tempDir());
afterAll(() => vi.unstubAllEnvs());
const rig = agentRig({ '/': COUNTER.replace("'/sent'", "'/sent', { method: 'POST' }"), '/sent': 'ok' });

const DONE = action('done("finished")');
const IDLE = action(press('Idle'));
const switches = ({ events }) => events.filter(({ type }) => type === 'switched');
const named = (name, script) => ({ ...scriptedModel(script), name });
const closing = (server) => {
  onTestFinished(() => server.close());
  return server;
};

/** Refuses every request, and keeps the keys that came with them. */
async function refusingServer() {
  const keys = [];
  const site = await serveSite({
    '*'({ headers }, response) {
      keys.push(headers.authorization ?? headers['x-api-key']);
      response.writeHead(401).end('{"error":"no"}');
    },
  });
  return closing({ ...site, keys });
}

test('a stuck model is relieved on the same page, with its history and notes', async () => {
  const fallbackModel = named('second', [DONE]);
  const opening = [action('remember("code 7")', press('Add'), press('Send'))];
  const result = await rig.run('/', (_, index) => opening[index] ?? IDLE, { fallbackModel });
  expect(result).toMatchObject({ status: 'done', answer: 'finished', steps: result.requests.length + 1 });
  expect(switches(result)).toMatchObject([{ to: 'second', why: 'stuck' }]);
  expect(result.evidence.sent).toEqual([{ step: 1, method: 'POST', url: `${rig.site.origin}/sent`, status: 200 }]);
  const ends = result.events.filter(({ type }) => ['started', 'resumed', 'ended'].includes(type));
  expect(ends.map(({ type }) => type)).toEqual(['started', 'ended']);
  const told = textOf(fallbackModel.requests[0]);
  for (const part of [press('Send'), 'do not send it again', 'kept repeating', 'Count 1']) expect(told).toContain(part);
  expect(told.split('do not send it again')[1]).toContain('code 7');
  const replies = result.events.filter(({ type }) => type === 'replied');
  expect(result.usage.outputTokens).toBe(replies.reduce((sum, { usage }) => sum + usage.outputTokens, 0));
});

test("the model's own failure, and a limit, are not taken over", async () => {
  const fallbackModel = named('second', [DONE]);
  expect(await rig.run('/', [action('fail("gone")')], { fallbackModel })).toMatchObject({ answer: 'gone' });
  expect(await rig.run('/', [IDLE], { fallbackModel, maxSteps: 1 })).toMatchObject({ cause: 'max-steps' });
  expect(fallbackModel.requests).toEqual([]);
});

test('steps count on, and a resumed run stays with the fallback', async () => {
  const first = closing(await mockModel([action(press('Send'))]));
  const second = closing(await mockModel([action(press('Add')), DONE]));
  const servers = { baseUrl: first.baseUrl, fallbackBaseUrl: second.baseUrl };
  const models = { model: 'compatible:a', fallbackModel: 'compatible:b' };
  const stopped = await rig.run('/', [], { ...models, ...servers, maxSteps: 3 });
  expect(stopped).toMatchObject({ cause: 'max-steps', steps: 3 });
  expect(switches(stopped)).toMatchObject([{ why: 'error', reason: expect.stringContaining('HTTP 400') }]);
  expect(await rig.errand.resume(stopped.run).result).toMatchObject({ status: 'done', steps: 4 });
  expect([first.requests.length, second.requests.length]).toEqual([2, 2]);
  for (const part of [press('Send'), press('Add'), 'has been resumed']) expect(second.prompts[1]).toContain(part);
});

test('a hosted model takes over from an unsure embedded one with the prompts that it has alone', async () => {
  const hosted = closing(await mockModel(() => DONE));
  const { baseUrl } = hosted;
  const doubt = { status: 'failed', unsure: true, answer: 'Two buttons fit.' };
  const replies = [action('click("Send")'), DONE];
  const hooks = {
    extensions: [{ create: ({ settings }) => (settings.guide ? { review: () => doubt } : undefined) }],
    wrapModel: (model, spec) => (spec.startsWith('local:') ? scriptedModel(() => replies.shift()) : model),
  };
  const options = {
    model: `local:${tempDir(tinyModel())}`,
    models: tempDir(),
    threads: 1,
    hooks,
    requireEvidence: false,
  };

  const relieved = await rig.run('/', [], { ...options, fallbackModel: 'compatible:mock', baseUrl });
  expect(relieved).toMatchObject({ status: 'done', answer: 'finished' });
  expect(switches(relieved)).toMatchObject([{ why: 'unsure', reason: doubt.answer }]);
  expect(hosted.prompts[0]).toContain(`<action>\n${press('Send')}\n</action>`);
  await rig.run('/', [], { model: 'compatible:mock', baseUrl });
  expect(hosted.requests[0].messages[0]).toEqual(hosted.requests[1].messages[0]);

  replies.push(DONE);
  const alone = await rig.run('/', [], options);
  expect(alone).toMatchObject({ status: 'failed', answer: doubt.answer });
  expect(alone).not.toHaveProperty('unsure');
});

test("each server gets only its own key, and a role's model keeps its server", async () => {
  const [first, second] = [await refusingServer(), await refusingServer()];
  Object.assign(rig.env, { OLLAMA_HOST: second.origin, ANTHROPIC_API_KEY: 'key-anthropic' });
  const main = { model: 'compatible:a', baseUrl: first.origin, apiKey: 'key-first' };
  const there = { fallbackBaseUrl: second.origin };
  await rig.run('/', [], { ...main, fallbackModel: 'ollama:b' });
  await rig.run('/', [], { ...main, fallbackModel: 'compatible:b', ...there });
  await rig.run('/', [], { ...main, fallbackModel: 'compatible:b', ...there, fallbackApiKey: 'key-second' });
  const refused = await rig.run('/', [], { ...main, fallbackModel: 'anthropic:b', ...there });
  expect(refused).toMatchObject({ status: 'failed', error: 'setup', answer: expect.stringContaining('anthropic:b') });
  expect(second.keys.filter(Boolean)).toEqual(['Bearer key-second', 'key-anthropic']);
  const judged = { verify: true, modelFor: { evaluator: 'compatible:judge' }, fallbackModel: named('b', [DONE]) };
  expect((await rig.run('/', [], { ...main, ...judged })).answer).toContain('compatible:judge answered HTTP 401');
  expect(first.keys).toEqual(Array(6).fill('Bearer key-first'));
});

test("the key of the fallback's server does not reach a role's Ollama", async () => {
  const [hosted, ollama] = [closing(await mockModel([DONE])), await refusingServer()];
  rig.env.OLLAMA_HOST = ollama.origin;
  const fallback = { fallbackModel: 'compatible:b', baseUrl: hosted.baseUrl, apiKey: 'key-hosted' };
  const judged = { verify: true, modelFor: { evaluator: 'ollama:judge' } };
  await rig.run('/', [], { model: `local:${tempDir({ 'bad.gguf': 'no' })}/bad.gguf`, ...fallback, ...judged });
  expect(new Set(ollama.keys)).toEqual(new Set([undefined]));
});

test.each([
  [{ fallbackModel: 'antropic:b' }, /Unknown model "antropic:b"/],
  [{ fallbackModel: 'openai:b' }, /no key for openai/],
  [{ model: 'ollama:a', baseUrl: 'http://127.0.0.1:1', fallbackModel: 'compatible:b' }, /--fallback-base-url/],
])('%j is refused before the run starts', async (options, fault) => {
  await expect(rig.run('/', [DONE], options)).rejects.toThrow(fault);
});

test('the terminal shows that a model which cannot be opened is stood in for, and a project needs trust', async () => {
  const hosted = closing(await mockModel([DONE]));
  const cwd = tempDir({ 'bad.gguf': 'no', '.errand/config.yaml': 'fallbackModel: compatible:other' });
  const models = ['--model', 'local:bad.gguf', '--fallback-model', 'compatible:mock', '--base-url', hosted.baseUrl];
  const { code, stdout, stderr } = await errand(['run', 'Do it.', '--url', rig.site.origin, ...models], { cwd });
  expect({ code, stdout }).toEqual({ code: 0, stdout: 'finished\n' });
  expect(stderr).toMatch(/compatible:mock takes over from local:bad\.gguf\. .*not a GGUF file/);
  expect(stderr).toContain('Ignoring fallbackModel');
  expect(hosted.prompts[0]).not.toContain('Another model');
});

test('an evaluation goes on with the fallback when its first model cannot be opened', async () => {
  const hosted = closing(await mockModel([DONE]));
  const tasks = [{ task: 'Do it.', url: rig.site.origin, expect: { answer: 'finished' } }];
  const cwd = tempDir({ 'bad.gguf': 'no', 'suite.json': JSON.stringify({ tasks }) });
  const models = ['--model', 'local:bad.gguf', '--fallback-model', 'compatible:mock', '--base-url', hosted.baseUrl];
  const { code, stdout } = await errand(['eval', 'suite.json', '--repeats', '1', '--json', ...models], { cwd });
  expect([code, JSON.parse(stdout).variants[0].success]).toEqual([0, 1]);
});
