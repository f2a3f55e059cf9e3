import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { calcPrice } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import { PROVIDERS } from '../../src/models/providers/index.ts';
import { SUGGESTED_MODELS } from '../../src/models/suggested-models.ts';
import { ROOT } from '../support/cli.ts';

const suggested = Object.entries(SUGGESTED_MODELS).flatMap(([provider, ids]) => ids.map((id) => [provider, id]));

test('the docs, examples and prompts name no hosted model but the suggested ones', () => {
  const within = (folder) =>
    readdirSync(join(ROOT, folder), { recursive: true })
      .filter((file) => /\.(md|js|ts|ya?ml|json)$/.test(file) && !file.includes('__errand__'))
      .map((file) => join(folder, file));
  const names = ['README.md', ...['docs', 'examples', 'prompts', 'demo'].flatMap(within)].flatMap((file) =>
    [...readFileSync(join(ROOT, file), 'utf8').matchAll(/\b(claude-[a-z]+|gpt|gemini)-\d[\w.-]*\w/g)].map(([name]) => ({
      file,
      name,
    })),
  );
  expect(names.length).toBeGreaterThan(5);
  expect(names.filter(({ name }) => !suggested.some(([, id]) => id.endsWith(name)))).toEqual([]);
});

test.each(suggested)('%s:%s has a price and a window', (provider, id) => {
  const providerId = PROVIDERS.find(({ name }) => name === provider).pricedAs;
  const { total_price, model } = calcPrice({ input_tokens: 1000 }, id, { providerId });
  expect(total_price).toBeGreaterThan(0);
  expect(model.context_window).toBeGreaterThanOrEqual(100_000);
});
