import type { Image, ModelReply } from '../../core/model.ts';
import type { Turn } from './turns.ts';

export interface TokenCounts {
  /** The cached ones included. */
  input?: number;
  cacheRead?: number;
  cacheWrite?: number;
  output?: number;
}

export interface Answer extends Pick<ModelReply, 'text' | 'finish' | 'inOnePiece'> {
  tokens: TokenCounts;
  /** In US dollars, where the provider says what it charged. */
  cost?: number;
}

/** One try at a reply, in one provider's wire format. The picture goes with the last turn. */
export type Transport = (turns: Turn[], signal: AbortSignal, image?: Image) => Promise<Answer>;

/** A reply that runs on past this many characters is cut, like one that reaches a token limit. */
export const MAX_REPLY_LENGTH = 1_000_000;
