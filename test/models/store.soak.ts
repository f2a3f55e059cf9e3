import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { errand, tempDir } from '../support/cli.ts';
import { mockHub } from './mock-hub.ts';
import { sharedErrand } from './shared-errand.ts';
import { tinyModel } from './tiny-model.ts';

const WEIGHTS = 'model.safetensors';
const TOKEN_VARIABLES = ['HF_TOKEN', 'HF_TOKEN_PATH', 'HF_HOME', 'HF_HUB_DISABLE_IMPLICIT_TOKEN'];
const tiny = tinyModel();
const repos = { 'test/tiny': tiny, 'test/other': tinyModel({ config: { model_type: 'mamba' } }) };
const hub = await mockHub(repos);
vi.stubEnv('HF_ENDPOINT', hub.origin);
vi.stubEnv('HF_TOKEN', 'hf_test');
vi.stubEnv('XDG_CACHE_HOME', tempDir());
const { attempt, notices, progress, url } = await sharedErrand();

let models = tempDir();
let fresh = 0;
/** A setting that differs makes the library open the model anew, as a later run would. */
const use = (id) => attempt({ model: `local:${id}`, models, maxSteps: 1, maxOutputTokens: 8 + fresh++ });
const folder = () => join(models, 'test--tiny');
const fetchesOf = (path) => hub.requests.filter((request) => request.path === path);
const onWeights = (answer) => {
  hub.intercept = (exchange) => exchange.path === WEIGHTS && (answer(exchange) ?? true);
};

await use('test/tiny');
const gguf = readFileSync(join(folder(), 'model.gguf'));
repos['test/tiny-GGUF'] = { 'tiny-Q4_K_M.gguf': gguf, 'tiny-Q8_0.gguf': gguf, 'mmproj-Q4_K_M.gguf': 'no' };

beforeEach(() => {
  models = tempDir();
  Object.assign(hub, { requests: [], intercept: undefined });
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await hub.close();
});

describe('fetching', () => {
  test('safetensors are fetched with the token, imported once and removed; later runs make no request', async () => {
    expect((await use('test/tiny')).replies).toHaveLength(1);
    expect(readdirSync(folder())).toEqual(['manifest.json', 'model.gguf']);
    expect(new Set(hub.requests.map(({ authorization }) => authorization))).toEqual(new Set(['Bearer hf_test']));
    expect(progress).toContainEqual(['Converting the model to GGUF', 11, 11]);
    hub.requests = [];
    expect((await use('test/tiny')).replies).toHaveLength(1);
    expect(hub.requests).toEqual([]);
  });

  test.each([
    ['test/tiny-GGUF', 'tiny-Q4_K_M.gguf'],
    ['test/tiny-GGUF:q8_0', 'tiny-Q8_0.gguf'],
    ['test/tiny-GGUF/tiny-Q8_0.gguf', 'tiny-Q8_0.gguf'],
  ])('%s fetches only %s', async (id, file) => {
    expect((await use(id)).replies).toHaveLength(1);
    expect(hub.requests.map(({ path }) => path)).toEqual(['listing', file]);
  });

  test.each([
    [{ 'mtp-tiny-Q4_K_M.gguf': 'no', 'tiny-MTP-Q4_K_M.gguf': gguf }, 'tiny-MTP-Q4_K_M.gguf'],
    [{ 'imatrix.gguf': 'no', 'tiny-imatrix.gguf': 'no', 'tiny-imatrix-IQ3_M.gguf': gguf }, 'tiny-imatrix-IQ3_M.gguf'],
    [{ 'imatrix.gguf': 'no', 'drafts/mtp-tiny-Q8_0.gguf': 'no', ...tiny }, WEIGHTS],
  ])('what lies beside a model is not taken for it, case %#', async (files, model) => {
    repos['test/mixed'] = files;
    expect((await use('test/mixed')).replies).toHaveLength(1);
    expect(hub.requests.map(({ path }) => path).filter((path) => /gguf|safetensors/.test(path))).toEqual([model]);
  });

  test.each([
    ['listing', { ratelimit: '"api";r=0;t=1' }],
    [WEIGHTS, { 'retry-after': '1' }],
  ])('a 429 for the %s is waited out', async (limited, headers) => {
    let opens;
    hub.intercept = ({ path, response }) => {
      if (path !== limited) return false;
      opens ??= Date.now() + 900;
      return Date.now() < opens && response.writeHead(429, headers).end();
    };
    expect((await use('test/tiny')).replies).toHaveLength(1);
    expect(fetchesOf(limited)).toHaveLength(2);
    expect(notices).toContainEqual(expect.stringMatching(/ \(HTTP 429\)\. Trying again in 1 s\.$/));
  });

  test.each([
    [{ 'retry-after': '601' }, '601'],
    [{ 'retry-after': new Date(Date.now() + 9_000_000).toUTCString() }, '\\d{4}'],
    [{ 'retry-after': 'soon', ratelimit: '"pages";r=7;t=9000, "resolvers"; r=0; t=700' }, '700'],
  ])('a wait of %j is refused at once', async (headers, seconds) => {
    onWeights(({ response }) => response.writeHead(429, headers).end());
    expect((await use('test/tiny')).answer).toMatch(new RegExp(`HTTP 429.*Run again in ${seconds} s`));
    expect(fetchesOf(WEIGHTS)).toHaveLength(1);
  });

  test('without HF_TOKEN, the saved token is sent', async () => {
    const saved = tempDir({ 'huggingface/token': 'hf_cache\n', token: 'hf_home', own: 'hf_path', bad: 'hf a' });
    const before = { ...process.env };
    onTestFinished(() => {
      for (const name of ['XDG_CACHE_HOME', ...TOKEN_VARIABLES]) vi.stubEnv(name, before[name]);
    });
    const sentWith = async (name, value) => {
      vi.stubEnv(name, value);
      await use('test/gated');
      return hub.requests.at(-1).authorization;
    };
    for (const name of TOKEN_VARIABLES) vi.stubEnv(name, undefined);
    expect(await sentWith('XDG_CACHE_HOME', saved)).toBe('Bearer hf_cache');
    expect(await sentWith('HF_HOME', saved)).toBe('Bearer hf_home');
    expect(await sentWith('HF_TOKEN_PATH', join(saved, 'none'))).toBeUndefined();
    vi.stubEnv('HF_TOKEN_PATH', join(saved, 'bad'));
    expect((await use('test/gated')).answer).toContain('bad holds a character that no token has');
    expect(await sentWith('HF_TOKEN_PATH', join(saved, 'own'))).toBe('Bearer hf_path');
    expect(await sentWith('HF_HUB_DISABLE_IMPLICIT_TOKEN', '1')).toBeUndefined();
    expect(await sentWith('HF_TOKEN', 'hf_given')).toBe('Bearer hf_given');
  });

  test('a cut download is told, and the next run resumes it', async () => {
    onWeights(({ rest, response }) => {
      if (fetchesOf(WEIGHTS).length > 1) response.destroy();
      else response.end(rest.subarray(0, 1000));
    });
    const { error, answer } = await use('test/tiny');
    expect({ error, answer }).toEqual({ error: 'setup', answer: expect.stringContaining('run again: it resumes') });
    hub.intercept = undefined;
    expect((await use('test/tiny')).replies).toHaveLength(1);
    expect(fetchesOf(WEIGHTS).at(-1).range).toBe('bytes=1000-');
  });

  test('a server that ignores the range starts the file over', async () => {
    onWeights(({ response }) => {
      response.writeHead(200).end(tiny[WEIGHTS].subarray(0, fetchesOf(WEIGHTS).length > 1 ? undefined : 1000));
    });
    expect((await use('test/tiny')).replies).toHaveLength(1);
  });

  test('a download that does not match its hash is deleted', async () => {
    onWeights(({ rest, response }) => void response.end(Buffer.from(rest).fill(7, 5000, 5010)));
    expect((await use('test/tiny')).answer).toContain('does not match its hash');
    expect(readdirSync(folder(), { recursive: true }).join()).not.toContain(WEIGHTS);
  });

  test('too little disk space is told before any download', async () => {
    const huge = [{ type: 'file', path: 'huge.gguf', oid: 'a', size: 9e15 }];
    hub.intercept = ({ response }) => response.end(JSON.stringify(huge));
    expect((await use('test/tiny')).answer).toMatch(/Not enough disk space.*ERRAND_MODELS/);
    expect(hub.requests).toHaveLength(1);
  });

  test.runIf(existsSync('/dev/full'))('a disk that fills up during a download is told', async () => {
    const hash = createHash('sha256').update(tiny[WEIGHTS]).digest('hex').slice(0, 12);
    mkdirSync(join(folder(), 'source'), { recursive: true });
    symlinkSync('/dev/full', join(folder(), 'source', `${WEIGHTS}.${hash}.part`));
    expect(await use('test/tiny')).toMatchObject({
      error: 'setup',
      answer: expect.stringContaining('the disk is full'),
    });
  });

  test('a hub that does not answer is told', async () => {
    hub.intercept = ({ response }) => response.destroy();
    expect((await use('test/tiny')).answer).toMatch(/Cannot reach 127.*HF_ENDPOINT/);
  });

  test.each([
    ['test/gated', /refused test\/gated \(HTTP 403\).*HF_TOKEN/],
    ['test/tiny-GGUF:Q2_K', /no GGUF file for "Q2_K"\. It has: tiny-Q4_K_M\.gguf/],
    ['test/tiny:Q2_K', /imported as Q4_0, Q8_0 or F32/],
    ['test/other', /only the Llama and SmolLM3 architectures/],
    ['models/missing.gguf', /There is no model at/],
  ])('%s is refused before its weights are fetched', async (id, message) => {
    expect((await use(id)).answer).toMatch(message);
    expect(fetchesOf(WEIGHTS)).toEqual([]);
  });

  test('two processes fetch a model once, despite the lock of a dead one', async () => {
    mkdirSync(folder());
    writeFileSync(join(folder(), 'lock'), `${spawnSync(process.execPath, ['-e', '0']).pid} ${hostname()}`);
    hub.intercept = ({ path }) => path === WEIGHTS && sleep(2000);
    const args = ['run', 'Send it.', '--url', url, '--model', 'local:test/tiny', '--max-steps', '1', '--json'];
    const env = { ERRAND_MODELS: models, ERRAND_THREADS: '1', ERRAND_MAX_OUTPUT_TOKENS: '8' };
    const runs = await Promise.all([errand(args, { env }), errand(args, { env })]);
    expect(runs.map(({ stdout }) => JSON.parse(stdout).usage.outputTokens > 0)).toEqual([true, true]);
    expect(fetchesOf(WEIGHTS)).toHaveLength(1);
    expect(readFileSync(join(folder(), 'model.gguf')).equals(gguf)).toBe(true);
  }, 180_000);
});

describe('files', () => {
  test('a stored model that was damaged is replaced', async () => {
    await use('test/tiny');
    writeFileSync(join(folder(), 'model.gguf'), Buffer.from(gguf).fill(7, gguf.length - 500));
    expect((await use('test/tiny')).replies).toHaveLength(1);
    expect(notices.join()).toContain('model.gguf is damaged');
    expect(readFileSync(join(folder(), 'model.gguf')).equals(gguf)).toBe(true);
  });

  test('a store from a newer version is refused', async () => {
    models = tempDir({ 'test--tiny/manifest.json': '{"version":2}' });
    expect((await use('test/tiny')).answer).toContain('has format version 2');
  });

  test('a GGUF file and a folder of safetensors work, and the folder is left as it was', async () => {
    const own = tempDir({ ...tiny, 'own model.gguf': gguf });
    expect((await use(join(own, 'own model.gguf'))).replies).toHaveLength(1);
    expect((await use(own)).replies).toHaveLength(1);
    expect(readdirSync(own)).toHaveLength(5);
    expect(hub.requests).toEqual([]);
  });

  test('a folder whose weights changed is imported again, in place of the old import', async () => {
    const own = tempDir(tiny);
    await use(own);
    const before = readdirSync(models);
    writeFileSync(join(own, WEIGHTS), Buffer.from(tiny[WEIGHTS]).fill(0, 5000, 6000));
    expect((await use(own)).replies).toHaveLength(1);
    expect(readdirSync(models)).toEqual([expect.not.stringContaining(before[0])]);
  });

  test.each([
    ['an error page', () => '<html>Not found</html>'],
    ['cut in its header', () => gguf.subarray(0, 300)],
    ['cut in its weights', () => gguf.subarray(0, -5000)],
    ['noise after its first bytes', () => Buffer.from(gguf).fill(0xf7, 8)],
  ])('a GGUF file that is %s is refused with the way out', async (_, content) => {
    const { error, answer } = await use(join(tempDir({ 'bad.gguf': content() }), 'bad.gguf'));
    expect({ error, answer }).toEqual({
      error: 'setup',
      answer: expect.stringMatching(/bad\.gguf.*Download it again/),
    });
  });

  test.each([
    [{ ...tiny, [WEIGHTS]: tiny[WEIGHTS].subarray(0, -1) }, 'is cut short'],
    [{ ...tiny, [WEIGHTS]: 'version https://git-lfs.github.com/spec/v1' }, 'not a safetensors file'],
    [{ ...tiny, 'config.json': '{' }, 'config.json is not JSON'],
    [tinyModel({ config: { num_hidden_layers: 2 } }), 'lacks the tensor model.layers.1'],
    [tinyModel({ tensors: { 'model.layers.0.self_attn.q_proj.bias': [64] } }), 'not part of a plain Llama'],
    [{}, 'config.json is missing'],
  ])('folder %# cannot be imported, and says why', async (files, reason) => {
    expect(await use(tempDir(files))).toMatchObject({ error: 'input', answer: expect.stringContaining(reason) });
  });
});

test('doctor tells what "local" picks, without a request', async () => {
  const { stdout } = await errand(['doctor'], { env: { ERRAND_MODELS: models } });
  expect(stdout).toMatch(/"local" picks: \S+, not downloaded yet/);
  expect(hub.requests).toEqual([]);
});
