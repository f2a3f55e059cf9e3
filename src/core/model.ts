export interface ChatMessage {
  role: 'system' | 'user' | 'assistant';
  content: string;
  /** The request up to the end of this message will be sent again, so it is worth caching. */
  cache?: boolean;
}

/**
 * A gap that the model fills. `string`: the inside of a double-quoted JSON string. `number`: a number without a sign.
 * `prose`: one line with no `<`. Lengths count characters. `span`: a run of whole words, copied from one of `texts`,
 * with no character that a string would have to escape. `choice` and `repeat` nest forms, for structured data.
 */
export type Slot =
  | { slot: 'string' | 'prose'; minLength?: number; maxLength: number }
  | { slot: 'number'; whole?: boolean }
  | { slot: 'span'; texts: string[] }
  | { slot: 'choice'; forms: ReplyForm[] }
  | { slot: 'repeat'; form: ReplyForm; separator: string; min: number; max: number };

/** One shape that a reply may take: fixed text and gaps, in order. */
export type ReplyForm = (string | Slot)[];

/** What a reply must look like. A model that cannot be held to it is only asked, by the prompt. */
export type Constraint =
  | { kind: 'forms'; forms: ReplyForm[] /** The reply's `confidence` is wanted. */; weighed?: boolean }
  | { kind: 'json'; schema: Record<string, unknown> };

export interface Image {
  /** In base64. */
  png: string;
  width: number;
  height: number;
}

/** How a model takes pictures. */
export interface Eyesight {
  /** The largest picture that its provider leaves as it is, in pixels. */
  limits: { longSide: number; shortSide: number; area: number };
  /** How it gives a point in a picture. */
  coordinates: 'pixels' | '0-1000';
}

/** Anthropic's limits, which most other servers take too. */
export const COMMON_EYESIGHT: Eyesight = {
  limits: { longSide: 1568, shortSide: 1568, area: 1_150_000 },
  coordinates: 'pixels',
};

/** Anthropic's rate, which is above OpenAI's and Google's for a screenshot. */
export const imageTokens = (image: Image | undefined): number =>
  image ? Math.ceil((image.width * image.height) / 750) : 0;

export interface ModelRequest {
  messages: ChatMessage[];
  /** It goes with the last message, so no later request repeats it. */
  image?: Image;
  /** @internal */
  constraint?: Constraint;
  signal: AbortSignal;
  /** To be called before each wait for another try. */
  onWait?(wait: ModelWait): void;
}

/** A try has failed, as at a rate limit, and the next one follows in `ms`. */
export interface ModelWait {
  model: string;
  /** In the provider's words. */
  reason: string;
  /** The HTTP status, if there was one. */
  status?: number | undefined;
  /** How many have failed so far. */
  tries: number;
  ms: number;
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
  /** @internal For a reply held to forms: its probability among the replies that they allow. */
  confidence?: number;
  /** @internal The server was asked for a stream, and sent none. */
  inOnePiece?: boolean;
  usage: Usage;
}

export interface Model {
  readonly name: string;
  /** In tokens, for prompt and reply together. */
  readonly contextWindow: number;
  /** @internal True if every reply meets the request's constraint. */
  readonly constrained?: boolean;
  /** False if its replies will have no cost, so that a limit on cost is refused before the first of them. */
  readonly priced?: boolean;
  /** Absent if it takes no pictures. */
  readonly eyesight?: Eyesight | undefined;
  /** With the model's own tokenizer, where there is one. */
  countTokens?(text: string): number;
  /** Retries passing faults itself, within a deadline. Throws an `ErrandError` for the rest. */
  generate(request: ModelRequest): Promise<ModelReply>;
  close?(): Promise<void>;
}

/** A language model of the AI SDK, such as `mistral('…')`. */
export interface SdkModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  doStream(options: never): PromiseLike<unknown>;
}

/** A value of `--model`, or a program's own model. */
export type ModelChoice = string | Model | SdkModel;

export const isSdkModel = (model: ModelChoice): model is SdkModel =>
  typeof model === 'object' && 'specificationVersion' in model;

export function modelName(model: ModelChoice): string {
  if (typeof model === 'string') return model;
  return isSdkModel(model) ? `${model.provider}:${model.modelId}` : model.name;
}

export const NO_USAGE: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, cost: 0 };

export const addUsage = (a: Usage, b: Usage): Usage => ({
  inputTokens: a.inputTokens + b.inputTokens,
  cachedTokens: a.cachedTokens + b.cachedTokens,
  outputTokens: a.outputTokens + b.outputTokens,
  cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
});
