export interface ChatMessage {
  role: 'system' | 'user' | 'assistant';
  content: string;
  /** The request up to the end of this message will be sent again, so it is worth caching. */
  cache?: boolean;
}

/**
 * A gap that the model fills. `string`: the inside of a double-quoted JSON string. `number`: a number without a sign.
 * `prose`: one line with no `<`. Lengths count characters. `choice` and `repeat` nest forms, for structured data.
 */
export type Slot =
  | { slot: 'string' | 'prose'; minLength?: number; maxLength: number }
  | { slot: 'number'; whole?: boolean }
  | { slot: 'choice'; forms: ReplyForm[] }
  | { slot: 'repeat'; form: ReplyForm; separator: string; min: number; max: number };

/** One shape that a reply may take: fixed text and gaps, in order. */
export type ReplyForm = (string | Slot)[];

/** What a reply must look like. A model that cannot be held to it is only asked, by the prompt. */
export type Constraint = { kind: 'forms'; forms: ReplyForm[] } | { kind: 'json'; schema: Record<string, unknown> };

export interface ModelRequest {
  messages: ChatMessage[];
  constraint?: Constraint;
  signal: AbortSignal;
}

export interface Usage {
  /** All prompt tokens, the cached ones included. */
  inputTokens: number;
  /** Prompt tokens that a cache spared. */
  cachedTokens: number;
  outputTokens: number;
  /** In US dollars; null if the model's price is not known. */
  cost: number | null;
}

export interface ModelReply {
  text: string;
  /** `length`: a token limit cut the reply short. */
  finish: 'stop' | 'length';
  usage: Usage;
}

export interface Model {
  readonly name: string;
  /** In tokens, for prompt and reply together. */
  readonly contextWindow: number;
  /** True if every reply meets the request's constraint. */
  readonly constrained?: boolean;
  /** With the model's own tokenizer, where there is one. */
  countTokens?(text: string): number;
  /** Retries passing faults itself, within a deadline. Throws an `ErrandError` for the rest. */
  generate(request: ModelRequest): Promise<ModelReply>;
  close?(): Promise<void>;
}

export const NO_USAGE: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, cost: 0 };

export const addUsage = (a: Usage, b: Usage): Usage => ({
  inputTokens: a.inputTokens + b.inputTokens,
  cachedTokens: a.cachedTokens + b.cachedTokens,
  outputTokens: a.outputTokens + b.outputTokens,
  cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
});
