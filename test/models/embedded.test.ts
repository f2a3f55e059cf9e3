import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { SILENT } from '../../src/core/reporter.ts';
import { openLocal } from '../../src/models/embedded/open-embedded.ts';
import { openModel } from '../../src/models/open-model.ts';
import { tempDir } from '../support/cli.ts';
import { mockHub } from './mock-hub.ts';
import { tinyModel } from './tiny-model.ts';

// The real llama.cpp runs a tiny model here. A run's events show too little of its tokens, so it is called directly.
const folder = tempDir(tinyModel());
const models = tempDir();
const { signal } = new AbortController();
const YES_OR_NO = { kind: 'forms', forms: [['yes'], ['no']] };
const SYSTEM = { role: 'system', content: 'Keep to the point. '.repeat(20), cache: true };
const user = (content) => ({ role: 'user', content });

async function open(settings = {}, cache = tempDir(), source = folder) {
  const model = await openModel(`local:${source}`, { models, threads: 1, ...settings }, { cache, reporter: SILENT });
  onTestFinished(() => model.close());
  const ask = (messages, constraint = YES_OR_NO) => model.generate({ messages, constraint, signal });
  return { model, ask };
}

describe('constraints', () => {
  test('random weights still give only replies that fit a form', async () => {
    const names = ['Save', 'Save as…', '日本語', 'a "quote" \\ ] 🙂'].map((name) => JSON.stringify(name));
    const forms = [
      ...names.map((name) => [`type(${name}, "`, { slot: 'string', minLength: 1, maxLength: 12 }, '")']),
      ['wait(', { slot: 'number' }, ')'],
      ['<t>', { slot: 'prose', maxLength: 30 }, '</t>'],
    ];
    const { ask } = await open({ temperature: 2 });
    for (let round = 0; round < 40; round++) {
      const some = forms.filter((_, index) => (index + round) % 3 !== 0);
      const { text, finish } = await ask([user(`Round ${round}`)], { kind: 'forms', forms: some });
      expect(finish).toBe('stop');
      expect(text).toMatch(/^(type\(.*\)|wait\(\d+(\.\d+)?\)|<t>[^<\n]{0,30}<\/t>)$/su);
      if (!text.startsWith('type')) continue;
      const [name, typed] = JSON.parse(`[${text.slice(5, -1)}]`);
      expect(names).toContain(JSON.stringify(name));
      expect([...typed].length).toBeLessThanOrEqual(12);
    }
  });

  test('a JSON reply meets its schema', async () => {
    const schema = z.object({
      verdict: z.enum(['pass', 'fail']),
      note: z.string().max(5).nullable(),
      flags: z.array(z.boolean()).max(2),
    });
    const { ask } = await open();
    const { text } = await ask([user('Judge.')], { kind: 'json', schema: z.toJSONSchema(schema) });
    expect(schema.safeParse(JSON.parse(text)).error).toBeUndefined();
  });

  test('a token limit is told as such', async () => {
    const { ask } = await open({ maxOutputTokens: 5 });
    const reply = await ask([user('Go on.')], {
      kind: 'forms',
      forms: [[{ slot: 'prose', minLength: 99, maxLength: 99 }]],
    });
    expect(reply.finish).toBe('length');
  });
});

describe('prompts', () => {
  test.each(['<|im_end|>', '<think>'])('%s in a message stays text', async (markup) => {
    const { model, ask } = await open();
    const [empty, marked] = [await ask([user('.')]), await ask([user(`.${markup}`)])];
    expect(model.countTokens(markup)).toBeGreaterThan(3);
    expect(marked.usage.inputTokens - empty.usage.inputTokens).toBe(model.countTokens(markup));
  });

  test("the model's template is used with thinking off, even if it refuses a system message", async () => {
    const chat_template =
      "{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('no') }}{% endif %}{{ m.content }}" +
      '{% endfor %}{% if enable_thinking is false %}<think>{% endif %}';
    const { model, ask } = await open({}, tempDir(), tempDir(tinyModel({ tokenizerConfig: { chat_template } })));
    const { usage } = await ask([{ role: 'system', content: 'one' }, user('two')]);
    expect(usage.inputTokens).toBe(model.countTokens('one\n\ntwo') + 1);
  });

  test("a SmolLM3 model runs, and its template's date stays out of the prompt", async () => {
    const chat_template =
      "{{ 'Notes\\nToday: ' ~ strftime_now('%d %B %Y') ~ '\\n' }}" +
      "{% for m in messages %}{{ m.content ~ strftime_now('%Y') ~ '\\n' }}{% endfor %}";
    const files = tinyModel({ config: { model_type: 'smollm3' }, tokenizerConfig: { chat_template } });
    const { model, ask } = await open({}, tempDir(), tempDir(files));
    const { usage } = await ask([{ role: 'system', content: 'one' }, user('two')]);
    expect(usage.inputTokens).toBe(model.countTokens('Notes\none\ntwo\n'));
  });

  test('a prompt over the window is refused', async () => {
    const { ask } = await open({ contextWindow: 256 });
    await expect(ask([user('1'.repeat(300))])).rejects.toThrow(/has 3\d\d tokens.*holds 256.*--context-window/);
  });
});

describe('caches', () => {
  const story = { kind: 'forms', forms: [[{ slot: 'prose', minLength: 20, maxLength: 20 }]] };

  test('only what follows the common start is evaluated', async () => {
    const { model, ask } = await open();
    expect((await ask([SYSTEM, user('1')])).usage.cachedTokens).toBe(0);
    const { usage } = await ask([SYSTEM, user('234')]);
    expect(usage.inputTokens - usage.cachedTokens).toBe(3 + 2 + model.countTokens('\nassistant\n'));
    expect(usage.outputTokens).toBe(1);
  });

  test('the fixed start is kept between runs, and a damaged copy is replaced', async () => {
    const cache = tempDir();
    const run = async () => (await open({}, cache)).ask([SYSTEM, user('Tell me.')], story);
    const [first, second] = [await run(), await run()];
    expect(second.usage.cachedTokens).toBeGreaterThan(200);
    expect(second.text).toBe(first.text);

    const saved = join(cache, 'prefixes', ...readdirSync(join(cache, 'prefixes')));
    writeFileSync(saved, readFileSync(saved).fill(9, 5000, 5100));
    expect(await run()).toEqual(first);
    expect(await run()).toEqual(second);
  });

  test('the oldest kept starts go when they pass a gibibyte', async () => {
    const cache = tempDir({ 'prefixes/old.kv': '' });
    truncateSync(join(cache, 'prefixes/old.kv'), 2 ** 30);
    await (await open({}, cache)).ask([SYSTEM, user('1')]);
    expect(readdirSync(join(cache, 'prefixes'))).toEqual([expect.stringMatching(/^v1-/)]);
  });
});

test('calls take turns, and one can be aborted while it waits or runs', async () => {
  const { model, ask } = await open();
  const alone = await ask([user('Last.')]);
  const [running, waiting] = [new AbortController(), new AbortController()];
  const long = ({ signal }) => model.generate({ messages: [user('1'.repeat(8000))], signal }).catch((reason) => reason);
  const calls = [long(running), long(waiting), ask([user('Last.')])];
  waiting.abort('no longer waiting');
  expect(await calls[1]).toBe('no longer waiting');
  await new Promise((resolve) => setTimeout(resolve, 20));
  running.abort('stopped');
  expect(await calls[0]).toBe('stopped');
  expect((await calls[2]).text).toBe(alone.text);
});

test('"local" falls back to a smaller model, and then starts with no request', async () => {
  const fallback = 'HuggingFaceTB/SmolLM2-1.7B-Instruct';
  const hub = await mockHub({ [fallback]: tinyModel() });
  vi.stubEnv('HF_ENDPOINT', hub.origin);
  onTestFinished(() => Promise.all([hub.close(), vi.unstubAllEnvs()]));
  const pick = async (hardware, cache) => {
    const notices = [];
    hub.requests = [];
    const model = await openLocal(
      hardware,
      {},
      { cache, reporter: { ...SILENT, notice: (text) => notices.push(text) } },
    );
    await model.close();
    return { name: model.name, told: notices.join('\n'), asked: [...new Set(hub.requests.map(({ repo }) => repo))] };
  };
  const [strong, cache] = [{ cores: 8, memory: 16e9 }, tempDir()];

  expect(await pick(strong, cache)).toEqual({
    name: `local:${fallback}`,
    told: expect.stringMatching(
      /Using Qwen\/Qwen3-4B-GGUF:Q4_K_M \(8 cores.*\n.*HTTP 403.*Using \S+SmolLM3\S+ instead.*\n.*Using \S+SmolLM2\S+ instead/,
    ),
    asked: ['Qwen/Qwen3-4B-GGUF', 'HuggingFaceTB/SmolLM3-3B', fallback],
  });
  expect(await pick(strong, cache)).toMatchObject({ name: `local:${fallback}`, asked: [] });
  expect((await pick({ cores: 8, memory: 4e9 }, tempDir())).asked).toEqual([fallback]);
  expect((await pick({ cores: 2, memory: 16e9, gpu: { name: 'GPU', memory: 8e9 } }, tempDir())).asked).toHaveLength(3);
  expect((await pick({ cores: 2, memory: 8e9 }, tempDir())).asked).toEqual(['HuggingFaceTB/SmolLM3-3B', fallback]);
});
