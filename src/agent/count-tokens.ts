import { type ChatMessage, type Image, imageTokens, type Model } from '../core/model.ts';

/** What a chat template adds around each message. */
const TOKENS_PER_MESSAGE = 5;
/** Other makers' tokenizers often need more tokens than o200k does. */
const FOREIGN_TOKENIZER_MARGIN = 1.15;
const MAX_REMEMBERED = 2000;

/** Counts with OpenAI's o200k, the measure used wherever a model's own tokenizer is not at hand. */
export async function loadCommonTokenizer(): Promise<(text: string) => number> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  return (text) => countTokens(text, { disallowedSpecial: new Set() });
}

/** Sizes requests for one model. History repeats from step to step, so each message is counted once. */
export class TokenCounter {
  /** The most that a prompt may take, leaving room for the reply. */
  readonly limit: number;
  private readonly model: Model;
  private readonly known = new Map<string, number>();

  constructor(model: Model) {
    this.model = model;
    this.limit = promptLimit(model.contextWindow);
  }

  async fits(messages: ChatMessage[], image?: Image): Promise<boolean> {
    const room = this.limit - imageTokens(image);
    // No token is shorter than a byte, so most requests fit without a tokenizer being loaded.
    const bytes = messages.reduce((sum, { content }) => sum + Buffer.byteLength(content) + TOKENS_PER_MESSAGE, 0);
    return bytes <= room || (await this.count(messages)) <= room;
  }

  async count(messages: ChatMessage[]): Promise<number> {
    if (this.known.size > MAX_REMEMBERED) this.known.clear();
    let total = 0;
    for (const { content } of messages) {
      const tokens = this.known.get(content) ?? (await this.countText(content));
      this.known.set(content, tokens);
      total += tokens + TOKENS_PER_MESSAGE;
    }
    return total;
  }

  private async countText(text: string): Promise<number> {
    return this.model.countTokens?.(text) ?? Math.ceil((await loadCommonTokenizer())(text) * FOREIGN_TOKENIZER_MARGIN);
  }
}

export const promptLimit = (contextWindow: number): number =>
  contextWindow - Math.min(4096, Math.ceil(contextWindow / 8));
