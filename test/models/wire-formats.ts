import { crc32 } from 'node:zlib';

const events = (list) => list.map((event) => `data: ${JSON.stringify(event)}\n\n`);

/**
 * Each provider's stream for one reply, as chunks; the last one finishes it. Every reply reads 1,000 tokens, 600 of
 * them from a cache where the provider has one, and writes 20.
 */
const BASIC = {
  anthropic: {
    model: 'anthropic:claude-sonnet-5-5',
    path: '/v1/messages',
    keyHeader: 'x-api-key',
    chunks(text, cut) {
      const usage = { input_tokens: 300, cache_read_input_tokens: 600, cache_creation_input_tokens: 100 };
      const delta = { stop_reason: cut ? 'max_tokens' : 'end_turn' };
      return [
        ...events([
          { type: 'message_start', message: { id: 'm', usage } },
          { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
          { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } },
          { type: 'content_block_stop', index: 0 },
        ]),
        events([{ type: 'message_delta', delta, usage: { output_tokens: 20 } }, { type: 'message_stop' }]).join(''),
      ];
    },
  },
  openai: {
    model: 'openai:gpt-6-sol',
    path: '/v1/responses',
    keyHeader: 'authorization',
    chunks(text, cut) {
      const usage = { input_tokens: 1000, input_tokens_details: { cached_tokens: 600 }, output_tokens: 20 };
      const item = { type: 'message', id: 'm' };
      return events([
        { type: 'response.created', response: { id: 'r', created_at: 1, model: 'gpt-6-sol' } },
        { type: 'response.output_item.added', output_index: 0, item },
        { type: 'response.output_text.delta', item_id: 'm', delta: text },
        { type: 'response.output_item.done', output_index: 0, item },
        cut
          ? { type: 'response.incomplete', response: { usage, incomplete_details: { reason: 'max_output_tokens' } } }
          : { type: 'response.completed', response: { usage } },
      ]);
    },
  },
  google: {
    model: 'google:gemini-3.8-flash',
    path: '/v1beta/models/gemini-3.8-flash:streamGenerateContent',
    keyHeader: 'x-goog-api-key',
    chunks: (text, cut) =>
      events([
        { candidates: [{ content: { role: 'model', parts: [{ text }] } }] },
        {
          candidates: [{ content: { role: 'model', parts: [] }, finishReason: cut ? 'MAX_TOKENS' : 'STOP' }],
          usageMetadata: { promptTokenCount: 1000, cachedContentTokenCount: 600, candidatesTokenCount: 20 },
        },
      ]),
  },
  ollama: {
    model: 'ollama:qwen3:8b',
    path: '/api/chat',
    keyHeader: 'authorization',
    chunks: (content, cut) =>
      [
        { message: { role: 'assistant', content }, done: false },
        { done: true, done_reason: cut ? 'length' : 'stop', prompt_eval_count: 1000, eval_count: 20 },
      ].map((line) => `${JSON.stringify(line)}\n`),
  },
  compatible: {
    model: 'compatible:house-model',
    path: '/chat/completions',
    keyHeader: 'authorization',
    chunks: (content, cut) =>
      events([
        { choices: [{ index: 0, delta: { role: 'assistant', content } }] },
        {
          choices: [{ index: 0, delta: {}, finish_reason: cut ? 'length' : 'stop' }],
          usage: {
            prompt_tokens: 1000,
            prompt_tokens_details: { cached_tokens: 600 },
            completion_tokens: 20,
            total_tokens: 1020,
          },
        },
      ]),
  },
};

/** One message of AWS's binary event stream. */
function frame(type, payload) {
  const header = ([name, value]) =>
    Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]);
  const headers = Buffer.concat(Object.entries({ ':message-type': 'event', ':event-type': type }).map(header));
  const body = Buffer.from(JSON.stringify(payload));
  const word = (number) => Buffer.from(number.toString(16).padStart(8, '0'), 'hex');
  const checked = (...parts) => Buffer.concat([...parts, word(crc32(Buffer.concat(parts)))]);
  return checked(checked(word(16 + headers.length + body.length), word(headers.length)), headers, body);
}

export const WIRE_FORMATS = {
  ...BASIC,
  azure: { ...BASIC.openai, model: 'azure:gpt-6-sol', path: '/openai/v1/responses', keyHeader: 'api-key' },
  vertex: {
    ...BASIC.google,
    model: 'vertex:gemini-3.8-flash',
    path: '/v1beta1/projects/shop/locations/global/publishers/google/models/gemini-3.8-flash:streamGenerateContent',
    keyHeader: 'authorization',
  },
  'vertex with Claude': {
    ...BASIC.anthropic,
    model: 'vertex:claude-sonnet-5-5',
    path: '/v1/projects/shop/locations/global/publishers/anthropic/models/claude-sonnet-5-5:streamRawPredict',
    keyHeader: 'authorization',
  },
  openrouter: {
    ...BASIC.compatible,
    model: 'openrouter:anthropic/claude-sonnet-5.5',
    path: '/api/v1/chat/completions',
  },
  bedrock: {
    model: 'bedrock:global.anthropic.claude-sonnet-5-5',
    path: '/model/global.anthropic.claude-sonnet-5-5/converse-stream',
    keyHeader: 'authorization',
    chunks(text, cut) {
      const usage = { inputTokens: 300, cacheReadInputTokens: 600, cacheWriteInputTokens: 100, outputTokens: 20 };
      return [
        frame('contentBlockDelta', { contentBlockIndex: 0, delta: { text } }),
        frame('contentBlockStop', { contentBlockIndex: 0 }),
        Buffer.concat([
          frame('messageStop', { stopReason: cut ? 'max_tokens' : 'end_turn' }),
          frame('metadata', { usage }),
        ]),
      ];
    },
  },
};
