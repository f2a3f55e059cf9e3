import type { ChatMessage, Usage } from '../core/model.ts';

const BYTES_PER_TOKEN = 4;

const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

/** For a model that does not count its own tokens. */
export const estimateUsage = (messages: ChatMessage[], reply: string): Omit<Usage, 'cost'> => ({
  inputTokens: messages.reduce((sum, { content }) => sum + estimateTokens(content), 0),
  cachedTokens: 0,
  outputTokens: estimateTokens(reply),
});
