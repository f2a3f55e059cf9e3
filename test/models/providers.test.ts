import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { join } from 'node:path';
import { createAnthropic } from '@ai-sdk/anthropic';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { tempDir } from '../support/cli.ts';
import { hostedRig } from './hosted-rig.ts';
import { DONE, KEY, mockProvider, refuse, stream, whole } from './mock-provider.ts';
import { WIRE_FORMATS } from './wire-formats.ts';

const { attempt, notices, runAgainst, env } = await hostedRig();
const { anthropic, openai, google, azure, bedrock, vertex, openrouter, ollama, compatible } = WIRE_FORMATS;

const says = (format, text = DONE) => stream(format.chunks(text));
const named = (format, model) => ({ ...format, model });
const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
const TYPE = '<action>type(control("textbox", "Name"), "Ann")</action>';

describe('names and prices', () => {
  test.each([
    [anthropic, '/v1/models', { data: [{ id: 'other' }, { id: 'claude-sonnet-5' }] }, 'claude-sonnet-5, other'],
    [google, '/v1beta/models', { models: [{ name: 'models/gemini-next' }] }, 'gemini-next'],
    [ollama, '/api/tags', { models: [{ name: 'qwen3:4b' }] }, 'qwen3:4b'],
  ])('an unknown name lists what is on offer, the nearest first (%#)', async (format, path, listing, names) => {
    const list = (request, response) =>
      (request.headers[format.keyHeader]?.includes(KEY) ? whole(listing) : refuse(401, 'No key'))(response);
    const result = await runAgainst(format, [refuse(404, 'No such model')], { routes: { [path]: list } });
    expect(result).toMatchObject({ error: 'setup', answer: expect.stringContaining(`It offers: ${names}.`) });
  });

  test.each([
    [{ model: 'anthropic:claude-unlisted' }, 'Give it with --price'],
    [{ modelFor: { evaluator: 'anthropic:claude-unlisted' } }, '--max-tokens'],
    [{ fallbackModel: 'anthropic:claude-unlisted' }, '--max-tokens'],
  ])('--max-cost with %j is refused before any call', async (options, advice) => {
    const { error, answer, hits } = await runAgainst(anthropic, [says(anthropic)], { maxCost: 1, ...options });
    expect({ error, hits }).toEqual({ error: 'input', hits: [] });
    expect(answer).toContain('the price of anthropic:claude-unlisted is unknown');
    expect(answer).toContain(advice);
  });

  test('--max-cost works with a price that is given', async () => {
    expect((await runAgainst(compatible, [says(compatible)], { maxCost: 1, price: '1,2' })).status).toBe('done');
  });

  test("what OpenRouter says that it charged is the call's cost", async () => {
    const usage = { prompt_tokens: 9, completion_tokens: 1, total_tokens: 10, cost: 0.25 };
    const charged = stream([event({ choices: [{ delta: { content: DONE }, finish_reason: 'stop' }], usage })]);
    expect((await runAgainst(openrouter, [charged])).usage.cost).toBe(0.25);
  });
});

test('a template with no system role gets that text in the first user turn, from then on', async () => {
  const gemma =
    (text) =>
    (response, { messages }) =>
      (messages[0].role === 'system' ? refuse(400, 'System role not supported') : says(compatible, text))(response);
  const { status, requests } = await runAgainst(compatible, [gemma(TYPE), gemma(TYPE), gemma(DONE)]);
  expect(status).toBe('done');
  const [refused, first, second] = requests.map(({ body }) => body.messages);
  expect(first).toEqual([{ role: 'user', content: refused.map(({ content }) => content).join('\n\n') }]);
  expect(second.map(({ role }) => role)).toEqual(['user', 'assistant', 'user']);
});

describe('cache marks', () => {
  test.each([
    [openai, 'prompt_cache_breakpoint'],
    [azure, 'prompt_cache_breakpoint'],
    [openrouter, 'cache_control'],
    [bedrock, 'cachePoint'],
    [WIRE_FORMATS['vertex with Claude'], 'cache_control'],
  ])('end the fixed text and the history, and leave the screen out (%#)', async (format, mark) => {
    const [{ source }] = (await runAgainst(format, [says(format)])).requests;
    const pieces = source.split(`"${mark}"`);
    expect(pieces).toHaveLength(3);
    expect(pieces.map((piece) => piece.includes('button \\"Send\\"'))).toEqual([false, false, true]);
  });

  test('OpenAI matches only at a mark, so each step repeats that of the step before', async () => {
    const { requests } = await runAgainst(openai, [says(openai, TYPE), says(openai, TYPE), says(openai)]);
    const prefixes = requests.map(({ body }) => {
      const parts = body.input.flatMap(({ content }) => content);
      const upTo = (end) => parts.slice(0, end + 1).map((part) => part.text ?? part);
      return parts.flatMap((part, index) => (part.prompt_cache_breakpoint ? upTo(index).join() : []));
    });
    expect(prefixes[1]).toContain(prefixes[0].at(-1));
    expect(prefixes[2]).toContain(prefixes[1].at(-1));
    expect(requests[0].body).toMatchObject({ store: false, prompt_cache_options: { mode: 'explicit' } });
  });

  test('an older OpenAI model gets none, and a deployment that refuses them is asked without', async () => {
    expect((await runAgainst(named(openai, 'openai:gpt-5.4'), [says(openai)])).requests).toHaveLength(1);
    const { status, requests } = await runAgainst(named(azure, 'azure:old'), [says(azure)], { model: azure.model });
    expect(status).toBe('done');
    expect(requests.map(({ refused }) => Boolean(refused))).toEqual([true, false]);
  });
});

test.each([
  [anthropic, 'low', { thinking: { type: 'adaptive' }, output_config: { effort: 'low' } }],
  [named(anthropic, 'anthropic:claude-haiku-5-5'), 'none', { thinking: { type: 'disabled' } }],
  [named(anthropic, 'anthropic:claude-haiku-4-5-20251001'), 'low', { thinking: { budget_tokens: 1024 } }],
  [openai, 'none', { reasoning: { effort: 'none' } }],
  [google, 'high', { generationConfig: { thinkingConfig: { thinkingLevel: 'high' } } }],
  [vertex, 'none', { generationConfig: { thinkingConfig: { thinkingLevel: 'low' } } }],
  [bedrock, 'none', { additionalModelRequestFields: { output_config: { effort: 'low' } } }],
  [openrouter, 'medium', { reasoning: { effort: 'medium' } }],
  [ollama, 'none', { think: false }],
  [compatible, 'high', { reasoning_effort: 'high' }],
])('--reasoning is sent as the model takes it (%#)', async (format, reasoning, body) => {
  const { status, requests } = await runAgainst(format, [says(format)], { reasoning });
  expect(requests).toMatchObject([{ body }]);
  expect(status).toBe('done');
});

test('a level of reasoning that a model lacks is told of', async () => {
  expect((await runAgainst(anthropic, [says(anthropic)], { reasoning: 'none' })).status).toBe('done');
  expect(notices.join()).toContain('does not take --reasoning none');
});

const stopped = { stop_reason: 'refusal', stop_details: { type: 'refusal', category: 'cyber' } };
const unsafe = { category: 'HARM_CATEGORY_DANGEROUS_CONTENT', probability: 'HIGH', blocked: true };
const filtered = { content_filter_result: { hate: { filtered: false }, jailbreak: { filtered: true } } };
const inner = { provider_name: 'Anthropic', raw: JSON.stringify({ error: { message: 'image exceeds 5 MB' } }) };
const ending = [{ type: 'message_delta', delta: stopped, usage: { output_tokens: 0 } }, { type: 'message_stop' }];

test.each([
  ['refusal; cyber', anthropic, stream([anthropic.chunks('')[0], ...ending.map(event)])],
  [unsafe.category, google, stream([event({ candidates: [{ finishReason: 'SAFETY', safetyRatings: [unsafe] }] })])],
  ['flagged as jailbreak:', azure, whole({ error: { message: 'Filtered', innererror: filtered } }, 400)],
  [
    'flagged as violence',
    openrouter,
    whole({ error: { message: 'Flagged', metadata: { reasons: ['violence'] } } }, 403),
  ],
  ['Anthropic: image exceeds 5 MB', compatible, whole({ error: { message: 'Provider error', metadata: inner } }, 400)],
  [
    'image exceeds 5 MB',
    openrouter,
    stream([event({ error: { code: 400, message: 'Provider error', metadata: inner } })]),
  ],
])('"%s" is passed on, with no second try', async (text, format, answer) => {
  const result = await runAgainst(format, [answer]);
  expect(result).toMatchObject({ error: 'model', answer: expect.stringContaining(text), requests: [{}] });
});

describe('patience', () => {
  test('an overloaded provider is tried a fifth time, and each wait is an event and a notice', async () => {
    const stopper = new AbortController();
    const waits = [];
    const onEvent = (event) => event.type === 'waiting' && waits.push(event) === 4 && stopper.abort();
    const inStream = stream([event({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } })]);
    const answers = [refuse(529, 'Overloaded'), refuse(503, 'Later'), refuse(429, 'Slow down'), inStream];
    const { cause } = await runAgainst(anthropic, answers, { onEvent, signal: stopper.signal });
    expect(cause).toBe('interrupted');
    expect(waits[0]).toMatchObject({
      role: 'agent',
      model: anthropic.model,
      status: 529,
      reason: 'Overloaded',
      step: 1,
    });
    expect(waits.map(({ tries, ms }) => [tries, Math.floor(Math.log2(ms / 500))])).toEqual([
      [1, 0],
      [2, 1],
      [3, 2],
      [4, 3],
    ]);
    expect(notices.filter((notice) => notice.includes('Trying again in'))).toHaveLength(4);
  });

  test("Gemini's limit for a minute is waited out, though it is worded like an empty account", async () => {
    const error = {
      message: 'You exceeded your current quota, please check your plan',
      details: [{ retryDelay: '0s' }],
    };
    expect((await runAgainst(google, [whole({ error }, 429), says(google)])).status).toBe('done');
  });

  test("only --model-timeout limits the wait for Ollama's first byte, not the HTTP client", async () => {
    const limits = [];
    const note = ({ request }) =>
      request.path === ollama.path && limits.push([request.headersTimeout, request.bodyTimeout]);
    subscribe('undici:request:create', note);
    onTestFinished(() => void unsubscribe('undici:request:create', note));
    await runAgainst(ollama, [says(ollama)]);
    expect(limits).toEqual([[0, 0]]);
  });
});

describe('keys and clouds', () => {
  test("a key of the process's is not used in place of one that `env` lacks", async () => {
    vi.stubEnv('ANTHROPIC_API_KEY', 'key-of-the-process');
    vi.stubEnv('AWS_BEARER_TOKEN_BEDROCK', 'key-of-the-process');
    onTestFinished(() => void vi.unstubAllEnvs());
    delete env.ANTHROPIC_API_KEY;
    expect(await runAgainst(anthropic, [says(anthropic)])).toMatchObject({ error: 'setup', hits: [] });

    delete env.AWS_BEARER_TOKEN_BEDROCK;
    Object.assign(env, { AWS_ACCESS_KEY_ID: 'AKIDTEST', AWS_SECRET_ACCESS_KEY: 'signing', AWS_SESSION_TOKEN: KEY });
    const { requests, answer } = await runAgainst(bedrock, [whole({ message: `Bad signature for ${KEY}` }, 403)]);
    expect(requests[0].headers.authorization).toMatch(
      /^AWS4-HMAC-SHA256 Credential=AKIDTEST\/\d+\/eu-west-1\/bedrock\//,
    );
    expect(answer).toContain('Bad signature for [key]');
  });

  const chat = '/openai/deployments/gpt-6-sol/chat/completions';
  test.each([
    ['?api-version=2025-04-01-preview', chat, compatible],
    [`${chat}?api-version=2025-04-01-preview`, chat, compatible],
    ['/openai/responses?api-version=2025-04-01-preview', '/openai/responses', openai],
    ['/openai/v1/?api-version=preview', '/openai/v1/responses', openai],
  ])('Azure keeps the api-version of %s', async (at, path, format) => {
    const { status, requests } = await runAgainst({ ...azure, path }, [says(format)], { at });
    expect(status).toBe('done');
    expect(requests[0].url).toBe(path + at.slice(at.indexOf('?')));
  });

  test("Vertex AI gets its token by a file of credentials, and Gemini's key needs no project", async () => {
    const routes = { '/token': (_, response) => whole({ access_token: 'fetched', expires_in: 3600 })(response) };
    const { origin, requests } = await mockProvider(vertex, [says(vertex)], routes);
    const credentials = {
      type: 'external_account',
      audience: 'test',
      subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
      token_url: `${origin}/token`,
      credential_source: { file: join(tempDir({ subject: 'signed' }), 'subject') },
    };
    delete env.CLOUDSDK_AUTH_ACCESS_TOKEN;
    env.GOOGLE_APPLICATION_CREDENTIALS = join(tempDir({ 'own.json': JSON.stringify(credentials) }), 'own.json');
    expect(await attempt({ model: vertex.model, baseUrl: origin })).toMatchObject({ answer: 'sent' });
    expect(requests[0].headers.authorization).toBe('Bearer fetched');

    Object.assign(env, { GOOGLE_VERTEX_API_KEY: KEY, GOOGLE_CLOUD_PROJECT: '' });
    const path = '/v1/publishers/google/models/gemini-3.8-flash:streamGenerateContent';
    expect((await runAgainst({ ...vertex, path }, [says(vertex)])).requests[0].headers['x-goog-api-key']).toBe(KEY);
  });

  test.each([
    [azure, 'AZURE_API_KEY', 'AZURE_OPENAI_API_KEY'],
    [bedrock, 'AWS_BEARER_TOKEN_BEDROCK', 'AWS_SECRET_ACCESS_KEY'],
    [vertex, 'CLOUDSDK_AUTH_ACCESS_TOKEN', 'GOOGLE_APPLICATION_CREDENTIALS'],
    [vertex, 'GOOGLE_CLOUD_PROJECT', 'Set GOOGLE_CLOUD_PROJECT'],
  ])('a cloud that lacks a variable is refused, and nothing else is asked (%#)', async (format, variable, advice) => {
    delete env[variable];
    const result = await runAgainst(format, [says(format)]);
    expect(result).toMatchObject({ error: 'setup', answer: expect.stringContaining(advice), hits: [] });
  });
});

describe("a program's own AI SDK model", () => {
  test('is retried, priced and given cache marks, and two of one name stay apart', async () => {
    for (const apiKey of ['first', 'second']) {
      const answers = [refuse(429, 'Slow down', { 'retry-after': '0' }), says(anthropic)];
      const { origin, requests } = await mockProvider(anthropic, answers);
      const model = createAnthropic({ apiKey, baseURL: `${origin}/v1` })('claude-sonnet-5-5');
      const { status, usage } = await attempt({ model, maxCost: 1 });
      expect({ status, cost: usage.cost }).toEqual({ status: 'done', cost: expect.closeTo(0.00111, 9) });
      expect(requests[1]).toMatchObject({
        headers: { 'x-api-key': apiKey },
        source: expect.stringContaining('cache_control'),
      });
    }
  });

  test('may be of AI SDK 5, but no older', async () => {
    const parts = [
      { type: 'text-delta', id: '1', delta: DONE },
      { type: 'finish', finishReason: 'stop', usage: { inputTokens: 7, outputTokens: 3 } },
    ];
    const doStream = async () => ({ stream: ReadableStream.from(parts) });
    const model = { specificationVersion: 'v2', provider: 'house.chat', modelId: 'one', doStream };
    expect(await attempt({ model })).toMatchObject({
      answer: 'sent',
      usage: { inputTokens: 7, outputTokens: 3, cost: null },
    });
    expect((await attempt({ model: { ...model, specificationVersion: 'v1' } })).answer).toContain('AI SDK 5, 6 or 7');
  });
});
