import type { LanguageModelV3, LanguageModelV3Message, SharedV3ProviderOptions } from '@ai-sdk/provider';
import { ErrandError } from '../../core/errors.ts';
import type { ChatMessage, Image } from '../../core/model.ts';
import type { Connection, TransportOptions } from './provider.ts';
import { fetchWithoutRedirects, MAX_REPLY_LENGTH, type Transport } from './transport.ts';

const MAX_CACHE_MARKS = 4;

interface SdkOptions extends TransportOptions {
  /** Sent with each request. */
  providerOptions?: SharedV3ProviderOptions;
  /** Put on each message that ends a prefix to cache. */
  cacheMark?: SharedV3ProviderOptions;
}

/** What the AI SDK's providers are created with. `usualPath` is for a `--base-url` that has no path. */
export const sdkSettings = ({ url, key }: Connection, usualPath: string) => ({
  apiKey: key,
  baseURL: url && url.origin + (url.pathname.replace(/(\/chat\/completions)?\/*$/, '') || usualPath),
  fetch: fetchWithoutRedirects,
});

function toPrompt(all: ChatMessage[], image?: Image, cacheMark?: SharedV3ProviderOptions): LanguageModelV3Message[] {
  // Anthropic refuses a blank message.
  const messages = all.filter(({ content }) => content.trim());
  // The first mark is shared between runs, and the last ones between steps.
  const marked = messages.filter(({ cache }) => cache);
  const kept = new Set([marked[0], ...marked.slice(1 - MAX_CACHE_MARKS)]);
  return messages.map((message, index) => {
    const { role, content } = message;
    const providerOptions = kept.has(message) ? cacheMark : undefined;
    // Google takes system messages only at the start.
    const isLeading = messages.slice(0, index + 1).every(({ role }) => role === 'system');
    if (isLeading) return { role: 'system', content, providerOptions };
    const text = { type: 'text' as const, text: content, providerOptions };
    if (image && index === messages.length - 1) {
      return { role: 'user', content: [text, { type: 'file', mediaType: 'image/png', data: image.png }] };
    }
    return { role: role === 'assistant' ? role : 'user', content: [{ type: 'text', text: content }], providerOptions };
  });
}

export function sdkTransport(model: LanguageModelV3, { name }: Connection, options: SdkOptions): Transport {
  const { temperature, maxOutputTokens, providerOptions, cacheMark, reporter } = options;
  let warned = false;

  return async (messages, abortSignal, image) => {
    const prompt = toPrompt(messages, image, cacheMark);
    const { stream } = await model.doStream({ prompt, temperature, maxOutputTokens, abortSignal, providerOptions });
    const reader = stream.getReader();
    let text = '';
    try {
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        const part = read.value;
        if (part.type === 'error') throw part.error;
        if (part.type === 'stream-start' && !warned) {
          warned = part.warnings.some((warning) => warning.type === 'unsupported' && warning.feature === 'temperature');
          if (warned) reporter.notice(`${name} does not take --temperature ${temperature}, so that was not sent.`);
        }
        if (part.type === 'text-delta') text += part.delta;
        if (text.length > MAX_REPLY_LENGTH) return { text, finish: 'length', tokens: {} };
        if (part.type !== 'finish') continue;

        const { unified: reason, raw } = part.finishReason;
        if (reason === 'content-filter') {
          throw new ErrandError('model', `${name} declined to reply (${raw}). Reword the task, or use another model.`);
        }
        if (reason === 'error') throw new Error(`its reply ended in an error (${raw ?? 'no reason given'})`);
        if (reason === 'other' && !raw) break;
        const { total: input, cacheRead, cacheWrite } = part.usage.inputTokens;
        const tokens = { input, cacheRead, cacheWrite, output: part.usage.outputTokens.total };
        return { text, finish: reason === 'length' ? 'length' : 'stop', tokens };
      }
      throw new Error('its reply was cut off before the end');
    } finally {
      reader.cancel().catch(() => {});
    }
  };
}
