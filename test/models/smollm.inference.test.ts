import envPaths from 'env-paths';
import { getLlama } from 'node-llama-cpp';
import { afterAll, expect, test } from 'vitest';
import { SILENT } from '../../src/core/reporter.ts';
import { ChatTokenizer } from '../../src/models/embedded/chat-tokenizer.ts';
import { openModel } from '../../src/models/open-model.ts';
import { hubSource } from '../../src/models/store/model-source.ts';
import { obtainModel } from '../../src/models/store/obtain-model.ts';

const REPO = 'HuggingFaceTB/SmolLM2-360M-Instruct';
const host = { cache: envPaths('errand', { suffix: '' }).cache, reporter: SILENT };
const models = process.env.ERRAND_MODELS ?? `${host.cache}/models`;
const model = await openModel(
  `local:${REPO}`,
  { models, threads: Number(process.env.ERRAND_THREADS) || undefined },
  host,
);
afterAll(() => model.close());

test('the imported vocabulary tokenizes as the original tokenizer does', async () => {
  const modelPath = await obtainModel(hubSource(REPO), models, host);
  const vocabulary = await (await getLlama({ build: 'never' })).loadModel({ modelPath, vocabOnly: true });
  // The ids are those that Hugging Face tokenizers 0.22.1 gives with the repository's tokenizer.json.
  expect(
    new ChatTokenizer(vocabulary).plain('[12] textbox "Zoë\'s café" = "$1,024.50"\n\n  日本語 🙂 <|im_end|>'),
  ).toEqual([
    75, 33, 34, 77, 1694, 4810, 476, 74, 95, 26547, 506, 37366, 18, 446, 35819, 33, 28, 32, 34, 36, 30, 37, 32, 18,
    8866, 17097, 241, 115, 40993, 179, 120, 248, 47526, 2067, 108, 306, 79, 486, 108, 46,
  ]);
});

test('the imported weights copy a value into a slot, across the end of forced text', async () => {
  const form = (field) => [`type("${field}", "`, { slot: 'string', maxLength: 40 }, '")'];
  const { text, usage } = await model.generate({
    messages: [
      { role: 'user', content: 'Set City to Oslo' },
      { role: 'assistant', content: 'type("City", "Oslo")' },
      { role: 'user', content: 'Set Price to $45' },
    ],
    constraint: { kind: 'forms', forms: ['City', 'Name', 'Price'].map(form) },
    signal: AbortSignal.timeout(120_000),
  });
  expect(text).toBe('type("Price", "$45")');
  // On some processors it says ` "` and `$` apart, and the two are then fed again as the one token that they make.
  expect(usage.outputTokens).toBeLessThanOrEqual(model.countTokens(text) + 2);
});
