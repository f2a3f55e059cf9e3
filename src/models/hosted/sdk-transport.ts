import type { LanguageModelV3, LanguageModelV3Message } from '@ai-sdk/provider';
import { ErrandError } from '../../core/errors.ts';
import type { ChatMessage, Image } from '../../core/model.ts';
import type { Reporter } from '../../core/reporter.ts';
import type { ModelSettings } from '../settings.ts';
import { compatibleFetch } from './compatible-fetch.ts';
import type { Connection } from './connection.ts';
import { fetchHere, MAX_REPLY_LENGTH, type Transport } from './transport.ts';

const MAX_CACHE_MARKS = 4;
const CACHE_MARK = { anthropic: { cacheControl: { type: 'ephemeral' } } };

async function sdkModel({ provider, id, url, key: apiKey }: Connection): Promise<LanguageModelV3> {
  const path = url?.pathname.replace(/(\/chat\/completions)?\/*$/, '');
  const options = (version: string) => ({ apiKey, baseURL: url && url.origin + (path || version), fetch: fetchHere });
  if (provider === 'anthropic') return (await import('@ai-sdk/anthropic')).createAnthropic(options('/v1'))(id);
  if (provider === 'openai') return (await import('@ai-sdk/openai')).createOpenAI(options('/v1'))(id);
  if (provider === 'google') return (await import('@ai-sdk/google')).createGoogleGenerativeAI(options('/v1beta'))(id);
  return (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({
    name: provider,
    apiKey,
    baseURL: `${url?.origin}${path}`,
    queryParams: Object.fromEntries(url?.searchParams ?? []),
    includeUsage: true,
    fetch: compatibleFetch(),
  })(id);
}

function toPrompt(all: ChatMessage[], image: Image | undefined): LanguageModelV3Message[] {
  // Anthropic refuses a blank message.
  const messages = all.filter(({ content }) => content.trim());
  // The first mark is shared between runs, and the last ones between steps.
  const marked = messages.filter(({ cache }) => cache);
  const kept = new Set([marked[0], ...marked.slice(1 - MAX_CACHE_MARKS)]);
  return messages.map((message, index) => {
    const { role, content } = message;
    const providerOptions = kept.has(message) ? CACHE_MARK : undefined;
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

export async function sdkTransport(
  connection: Connection,
  { temperature, maxOutputTokens }: ModelSettings,
  reporter: Reporter,
): Promise<Transport> {
  const model = await sdkModel(connection);
  const name = `${connection.provider}:${connection.id}`;
  let warned = false;

  return async (messages, abortSignal, image) => {
    const { stream } = await model.doStream({
      prompt: toPrompt(messages, image),
      temperature,
      maxOutputTokens,
      abortSignal,
      // OpenAI would otherwise keep every request for later retrieval.
      providerOptions: connection.provider === 'openai' ? { openai: { store: false } } : undefined,
    });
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
