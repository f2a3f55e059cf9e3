import { addUsage, type ChatMessage, type Model, NO_USAGE, type Usage } from '../../core/model.ts';
import { withDeadline } from '../../util/deadline.ts';
import { estimateUsage } from '../estimate-usage.ts';
import type { Host } from '../host.ts';
import type { ModelSettings } from '../settings.ts';
import { HOSTED_MODEL_SECONDS, lateReply, SLOW_MODEL_SECONDS } from '../time-limits.ts';
import { CONTEXT_WINDOWS, type Price, priceOf } from './catalogue.ts';
import { connectionFor, type HostedProvider } from './connection.ts';
import { eyesightOf, imageRefusal } from './eyesight.ts';
import { ollamaLimits, ollamaTransport } from './ollama.ts';
import { sdkTransport } from './sdk-transport.ts';
import type { Answer } from './transport.ts';
import { withRetries } from './with-retries.ts';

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

export async function openHosted(
  provider: HostedProvider,
  id: string,
  settings: ModelSettings,
  { reporter, signal: opening }: Host,
): Promise<Model> {
  const name = `${provider}:${id}`;
  const connection = connectionFor(provider, id, settings);
  const isOllama = provider === 'ollama';
  const { window, sees } = isOllama ? await ollamaLimits(connection, opening) : { window: Infinity, sees: true };
  const contextWindow = Math.min(window, settings.contextWindow ?? CONTEXT_WINDOWS[provider]);
  const send = isOllama
    ? ollamaTransport(connection, settings, contextWindow)
    : await sdkTransport(connection, settings, reporter);
  const price = priceOf(provider, id, name === settings.model ? settings.price : undefined);
  const seconds = settings.modelTimeout ?? (isOllama ? SLOW_MODEL_SECONDS : HOSTED_MODEL_SECONDS);
  let eyesight = sees ? eyesightOf(provider, id) : undefined;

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
    generate: ({ messages, image, signal: outer }) =>
      withDeadline(seconds, lateReply(name), outer, (signal) => {
        let usage = NO_USAGE;
        return withRetries({ connection, reporter, signal, deadline: Date.now() + seconds * 1000 }, async () => {
          const answer = await (image ? send(messages, signal, image).catch(noteRefusal) : send(messages, signal));
          // An empty reply is paid for too.
          usage = addUsage(usage, usageOf(messages, answer, price));
          if (answer.finish === 'stop' && !answer.text.trim()) throw new Error('its reply was empty');
          return { text: answer.text, finish: answer.finish, usage };
        });
      }),
  };
}
