import { addUsage, type ChatMessage, type Model, NO_USAGE, type Usage } from '../../core/model.ts';
import { estimateUsage } from '../estimate-usage.ts';
import type { Host } from '../host.ts';
import type { ModelSettings } from '../settings.ts';
import { HOSTED_MODEL_SECONDS } from '../time-limits.ts';
import { connectionFor } from './connection.ts';
import { eyesightOf, imageRefusal } from './eyesight.ts';
import type { Connection, Price } from './provider.ts';
import type { Answer } from './transport.ts';
import { withRetries } from './with-retries.ts';

function priceOf({ provider: { prices }, id, name }: Connection, settings: ModelSettings): Price | undefined {
  if (settings.price && name === settings.model) return settings.price.split(',').map(Number) as Price;
  const listed = new Map(Object.entries(prices ?? {}));
  return listed.get(id.replace(/-(\d{8}|\d{4}-\d\d-\d\d)$/, '')) ?? listed.get('*');
}

function usageOf(messages: ChatMessage[], { text, tokens }: Answer, price?: Price): Usage {
  const estimate = estimateUsage(messages, text);
  const { cacheRead: cachedTokens = 0, cacheWrite = 0 } = tokens;
  // A server that does not count may send zeros.
  const inputTokens = tokens.input || estimate.inputTokens;
  const outputTokens = tokens.output || estimate.outputTokens;
  if (!price) return { inputTokens, cachedTokens, outputTokens, cost: null };
  const [input, output, read = input, write = input] = price;
  const fresh = Math.max(0, inputTokens - cachedTokens - cacheWrite);
  const cost = (fresh * input + cachedTokens * read + cacheWrite * write + outputTokens * output) / 1e6;
  return { inputTokens, cachedTokens, outputTokens, cost };
}

export async function openHosted(prefix: string, id: string, settings: ModelSettings, host: Host): Promise<Model> {
  const { reporter } = host;
  const connection = connectionFor(prefix, id, settings);
  const { provider, name } = connection;
  const { window, sees } = (await provider.limits?.(connection, host.signal)) ?? { window: Infinity, sees: true };
  const contextWindow = Math.min(window, settings.contextWindow ?? provider.contextWindow);
  const { temperature, maxOutputTokens } = settings;
  const send = await provider.transport(connection, { contextWindow, temperature, maxOutputTokens, reporter });
  const price = priceOf(connection, settings);
  const seconds = settings.modelTimeout ?? provider.timeoutSeconds ?? HOSTED_MODEL_SECONDS;
  let eyesight = sees ? eyesightOf(connection) : undefined;

  function noteRefusal(error: unknown): never {
    const refusal = imageRefusal(error, connection);
    if (!refusal) throw error;
    eyesight = undefined;
    reporter.notice(refusal.message);
    throw refusal;
  }

  return {
    name,
    contextWindow,
    get eyesight() {
      return eyesight;
    },
    generate({ messages, image, signal }) {
      let usage = NO_USAGE;
      return withRetries({ connection, reporter, seconds, signal }, async (signal) => {
        const answer = await (image ? send(messages, signal, image).catch(noteRefusal) : send(messages, signal));
        // An empty reply is paid for too.
        usage = addUsage(usage, usageOf(messages, answer, price));
        if (answer.finish === 'stop' && !answer.text.trim()) throw new Error('its reply was empty');
        return { text: answer.text, finish: answer.finish, usage };
      });
    },
  };
}
