import { describe, expect, onTestFinished, test } from 'vitest';
import { tempDir } from '../support/cli.ts';
import { serveSite } from '../support/site.ts';
import { hostedRig } from './hosted-rig.ts';
import { DONE, KEY, refuse, stream, whole } from './mock-provider.ts';
import { WIRE_FORMATS } from './wire-formats.ts';

const { attempt, notices, runAgainst, env } = await hostedRig();

const CLAUDE = (300 * 2 + 600 * 0.1 + 100 * 2.5 + 20 * 10) / 1e6;
const GPT = (400 * 2 + 600 * 0.2 + 20 * 10) / 1e6;
const COSTS = {
  anthropic: CLAUDE,
  bedrock: CLAUDE,
  'vertex with Claude': CLAUDE,
  openai: GPT,
  azure: GPT,
  openrouter: (400 * 2 + 600 * 0.1 + 20 * 10) / 1e6,
  ollama: 0,
  compatible: null,
};
/** Gemini's price depends on the date. */
const costAt = (provider) => {
  if (provider in COSTS) return COSTS[provider] && expect.closeTo(COSTS[provider], 9);
  return expect.toSatisfy((cost) => cost > 0.0004 && cost < 0.0009);
};

describe.each(Object.entries(WIRE_FORMATS))('%s', (provider, format) => {
  const done = stream(format.chunks(DONE));

  test('does a task, counts tokens and cost, and sends no parameter unasked', async () => {
    const { status, answer, usage, requests } = await runAgainst(format, [done], {}, 'Send half a pair: \ud83d');
    expect(requests.map(({ refused }) => refused)).toEqual([undefined]);
    expect({ status, answer }).toEqual({ status: 'done', answer: 'sent' });
    expect(usage).toEqual({
      inputTokens: 1000,
      cachedTokens: provider === 'ollama' ? 0 : 600,
      outputTokens: 20,
      cost: costAt(provider),
    });
    expect(requests[0].headers[format.keyHeader]).toContain(KEY);
    expect(JSON.stringify(requests[0].body)).not.toMatch(/"(temperature|top_?p|seed|stop|num_predict)"/i);
  });

  test('runs nothing from a cut stream or a reply at its token limit', async () => {
    const cutStream = stream(format.chunks('<action>done("cut")</action>').slice(0, -1));
    const atLimit = stream(format.chunks('<action>done("long")</action>', true));
    const { answer, requests } = await runAgainst(format, [cutStream, atLimit, done]);
    expect(answer).toBe('sent');
    expect(requests[1].body).toEqual(requests[0].body);
    expect(requests[2].body).not.toEqual(requests[1].body);
  });

  test('tells of a bad key at once, without repeating it', async () => {
    const { error, answer, requests, events } = await runAgainst(format, [refuse(401, `Incorrect key ${KEY}`)]);
    expect(error).toBe('setup');
    expect(answer).toMatch(/HTTP 401: Incorrect key \[key\]\. Check the key in \w*(API_KEY|TOKEN)/);
    expect(JSON.stringify(events)).not.toContain(KEY);
    expect(requests).toHaveLength(1);
  });
});

describe('provider faults', () => {
  const format = WIRE_FORMATS.compatible;
  const done = stream(format.chunks(DONE));

  test('an empty reply is asked for again, and paid for', async () => {
    const { status, usage } = await runAgainst(format, [stream(format.chunks('')), whole({ choices: [] }), done]);
    expect(status).toBe('done');
    expect(usage.inputTokens).toBeGreaterThan(2000);
    expect(notices.join()).toContain('its reply was empty');
  });

  test('a 429 is retried after the delay that it names', async () => {
    const { status, requests } = await runAgainst(format, [refuse(429, 'Slow down', { 'retry-after': '1' }), done]);
    expect(status).toBe('done');
    expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(990);
  });

  test.each([
    ['in seconds', refuse(429, 'Slow down', { 'retry-after': '3600' })],
    ['as a date', refuse(429, 'Slow down', { 'retry-after': new Date(Date.now() + 7_200_000).toUTCString() })],
    ['in the body', whole({ error: { message: 'Slow down', details: [{ retryDelay: '3600s' }] } }, 429)],
  ])('a delay past the deadline, %s, ends the run at once', async (_, answer) => {
    const result = await runAgainst(format, [answer]);
    expect(result.answer).toMatch(/HTTP 429: Slow down\. A wait of \d{4} s would pass --model-timeout/);
    expect(result.requests).toHaveLength(1);
  });

  test('a lasting 500 keeps its status, within a budget of tries', async () => {
    const { error, answer, requests } = await runAgainst(format, [refuse(500, 'Upstream broke')]);
    expect(error).toBe('model');
    expect(answer).toContain('HTTP 500: Upstream broke. Gave up after 4 tries');
    expect(requests).toHaveLength(4);
  });

  test.each([
    [
      400,
      { message: 'Unsupported value', param: 'temperature' },
      'model',
      'Unsupported value (parameter: temperature)',
    ],
    [404, { message: 'No such model' }, 'setup', "No such model. Check the model's name"],
    [429, { message: 'Over quota', code: 'insufficient_quota' }, 'setup', 'billing'],
  ])('a %i that no retry can fix is shown at once', async (status, error, kind, text) => {
    const result = await runAgainst(format, [whole({ error }, status)], { temperature: 0.5 });
    expect(result).toMatchObject({ error: kind, answer: expect.stringContaining(text) });
    expect(result.requests.map(({ body }) => body.temperature)).toEqual([0.5]);
  });

  test('a reply that never ends meets the deadline', async () => {
    const endless = (response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(format.chunks('and')[0]);
    const { error, answer } = await runAgainst(format, [endless], { modelTimeout: 0.5 });
    expect(error).toBe('model');
    expect(answer).toContain('did not finish its reply within 0.5 s');
  });

  test('a redirect is not followed with the key', async () => {
    const elsewhere = await serveSite({});
    onTestFinished(elsewhere.close);
    const { answer } = await runAgainst(WIRE_FORMATS.anthropic, [whole({}, 307, { location: elsewhere.origin })]);
    expect(answer).toContain('HTTP 307');
    expect(elsewhere.hits).toEqual([]);
  });
});

describe('compatible servers', () => {
  const format = WIRE_FORMATS.compatible;
  const plain = whole({ choices: [{ message: { role: 'assistant', content: DONE } }] });

  test('plain JSON without usage works: tokens are estimated and priced as told', async () => {
    const { status, usage } = await runAgainst(format, [plain], { price: '2,10' });
    expect(status).toBe('done');
    expect(usage.inputTokens).toBeGreaterThan(100);
    expect(usage.outputTokens).toBe(8);
    expect(usage.cost).toBeCloseTo((usage.inputTokens * 2 + 8 * 10) / 1e6, 9);
  });

  test('one that refuses to stream is asked plainly', async () => {
    const { status, requests } = await runAgainst(format, [refuse(400, 'Unknown field stream_options'), plain]);
    expect(status).toBe('done');
    expect(Object.keys(requests[1].body)).toEqual(['model', 'messages']);
  });

  test("OpenAI's key is never sent to one", async () => {
    const { requests } = await runAgainst(format, [plain], { apiKey: undefined });
    expect(JSON.stringify(requests[0].headers)).not.toContain(KEY);
  });
});

test('of six cache points, Anthropic gets the first and the last three', async () => {
  const format = WIRE_FORMATS.anthropic;
  const turn = (n) => `{{ turn("${n % 2 ? 'user' : 'assistant'}") }}part ${n}{{ cache_point() }}`;
  const ending = '{{ turn("user") }}{{ task }} {{ screen }} <action>';
  const prompts = tempDir({ 'request.md': [1, 2, 3, 4, 5, 6].map(turn).join('') + ending });
  const { requests } = await runAgainst(format, [stream(format.chunks(DONE))], { prompts });
  const marked = requests[0].body.messages.flatMap(({ content }) => content).filter((part) => part.cache_control);
  expect(marked.map(({ text }) => text)).toEqual(['part 1', 'part 4', 'part 5', 'part 6']);
});

test("Ollama is given a window within the model's own, and a prompt that it cut is an error", async () => {
  const cut = stream([JSON.stringify({ message: { content: DONE }, done: true, prompt_eval_count: 12_000 })]);
  const { status, answer, requests } = await runAgainst(WIRE_FORMATS.ollama, [cut]);
  expect(requests[0].body).toMatchObject({ model: 'qwen3:8b', truncate: false, options: { num_ctx: 12_000 } });
  expect(status).not.toBe('done');
  expect(answer).toContain('Ollama cuts what does not fit');
});

test.each([
  [{ model: 'antropic:claude' }, 'input', 'Did you mean "anthropic"?'],
  [{ model: 'openai:' }, 'input', 'names no model'],
  [{ model: 'compatible:x' }, 'input', '--base-url'],
  [{ model: 'google:gemini-3.8-flash' }, 'setup', 'Set GOOGLE_GENERATIVE_AI_API_KEY or GEMINI_API_KEY'],
])('%o is refused before any request', async (options, error, text) => {
  env.GOOGLE_GENERATIVE_AI_API_KEY = ' ';
  expect(await attempt(options)).toMatchObject({ error, answer: expect.stringContaining(text), replies: [] });
});
