import { APICallError } from '@ai-sdk/provider';
import { z } from 'zod';
import { ErrandError } from '../../core/errors.ts';
import { withinSeconds } from '../../util/deadline.ts';
import { estimateUsage } from '../estimate-usage.ts';

import { noAnswer } from '../time-limits.ts';
import { ollamaApi } from './ollama-api.ts';
import { bearer, type Connection, type ModelLimits, type TransportOptions } from './provider.ts';
import { MAX_REPLY_LENGTH, type Transport } from './transport.ts';
import { textOf } from './turns.ts';

const SHOW_SECONDS = 10;

const chunkSchema = z.object({
  error: z.string().optional(),
  message: z.object({ content: z.string().default('') }).optional(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});

async function post({ url: base, id, key, fetch }: Connection, route: string, body: object, signal: AbortSignal) {
  const url = ollamaApi(base, route);
  const headers = { 'content-type': 'application/json', ...bearer(key) };
  const response = await fetch(url, {
    method: 'POST',
    headers,
    body: JSON.stringify({ model: id, ...body }),
    signal,
  });
  if (response.ok) return response;
  throw new APICallError({
    message: response.statusText,
    url,
    requestBodyValues: undefined,
    statusCode: response.status,
    responseHeaders: { 'retry-after': response.headers.get('retry-after') ?? '' },
    responseBody: await response.text(),
  });
}

async function* lines(response: Response): AsyncGenerator<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  try {
    for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
      const parts = (rest + read.value).split('\n');
      rest = parts.pop() ?? '';
      yield* parts;
    }
    yield rest;
  } finally {
    reader?.cancel().catch(() => {});
  }
}

/** Ollama quietly cuts a window to the model's own and drops pictures. If it cannot be asked, a chat will say why. */
export async function ollamaLimits(connection: Connection, signal?: AbortSignal): Promise<ModelLimits> {
  try {
    const show = async (signal: AbortSignal) => (await post(connection, 'show', {}, signal)).json();
    const { model_info: info, capabilities } = await withinSeconds(SHOW_SECONDS, signal, noAnswer(SHOW_SECONDS), show);
    const window = Number(info[`${info['general.architecture']}.context_length`]) || Infinity;
    return { window, sees: capabilities?.includes('vision') === true };
  } catch {
    signal?.throwIfAborted();
    return { window: Infinity, sees: false };
  }
}

/** Ollama's own API, because its OpenAI one cannot set the window and cuts longer prompts without a word. */
export function ollamaTransport(connection: Connection, settings: TransportOptions): Transport {
  const { contextWindow, reasoning } = settings;
  // Only gpt-oss has levels, and it cannot stop thinking.
  const level = reasoning === 'none' ? 'low' : reasoning;
  const think = reasoning && (connection.id.includes('gpt-oss') ? level : reasoning !== 'none');
  const options = { num_ctx: contextWindow, temperature: settings.temperature, num_predict: settings.maxOutputTokens };
  const requireFit = (promptTokens = 0) => {
    if (promptTokens < contextWindow - 1) return;
    throw new ErrandError(
      'model',
      `The prompt does not fit the ${contextWindow} tokens of ${connection.name}, and Ollama cuts what does ` +
        'not fit. Raise --context-window, or use a model with a larger window.',
    );
  };

  return async (turns, signal, image) => {
    const chat = turns.map((turn) => ({ role: turn.role, content: textOf(turn) }));
    // Older versions ignore `truncate`, so the length is checked before and after too.
    requireFit(estimateUsage(chat, '').inputTokens);
    const messages = chat.map(({ role, content }, index) => ({
      role,
      content,
      images: image && index === chat.length - 1 ? [image.png] : undefined,
    }));
    const response = await post(
      connection,
      'chat',
      { messages, options, think, truncate: false, shift: false },
      signal,
    );
    let text = '';
    for await (const line of lines(response)) {
      if (!line.trim()) continue;
      const chunk = chunkSchema.parse(JSON.parse(line));
      if (chunk.error) throw new Error(chunk.error);
      text += chunk.message?.content ?? '';
      if (text.length > MAX_REPLY_LENGTH) return { text, finish: 'length', tokens: {} };
      if (!chunk.done) continue;
      requireFit(chunk.prompt_eval_count);
      const tokens = { input: chunk.prompt_eval_count, output: chunk.eval_count };
      return { text, finish: chunk.done_reason === 'length' ? 'length' : 'stop', tokens };
    }
    throw new Error('its reply was cut off before the end');
  };
}
