import type { ChatMessage, Image, ModelReply } from '../../core/model.ts';

export interface TokenCounts {
  /** The cached ones included. */
  input?: number;
  cacheRead?: number;
  cacheWrite?: number;
  output?: number;
}

export interface Answer extends Pick<ModelReply, 'text' | 'finish'> {
  tokens: TokenCounts;
}

/** One try at a reply, in one provider's wire format. */
export type Transport = (messages: ChatMessage[], signal: AbortSignal, image?: Image) => Promise<Answer>;

/** A reply that runs on past this many characters is cut, like one that reaches a token limit. */
export const MAX_REPLY_LENGTH = 1_000_000;

/** A redirect is not followed, as it would take the key along. */
export const fetchWithoutRedirects: typeof fetch = (url, init) => fetch(url, { ...init, redirect: 'manual' });
