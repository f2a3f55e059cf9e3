import type { LlamaContextSequence, SequenceEvaluateOptions, Token } from 'node-llama-cpp';
import type { Prompt } from './chat-tokenizer.ts';
import type { PrefixStore } from './prefix-store.ts';

/** A shorter prefix is quicker to evaluate than it is worth a file. */
const MIN_SAVED_TOKENS = 64;

/** Runs one request on a sequence, evaluating only what its KV cache lacks, and counts that work. */
export class Evaluator {
  newPromptTokens = 0;
  outputTokens = 0;
  /** The probability of all the tokens sampled so far, each among those that its grammar allowed. */
  confidence = 1;
  readonly #sequence: LlamaContextSequence;
  readonly #prompt: Prompt;
  readonly #signal: AbortSignal;
  /** Probabilities cost a sort of the vocabulary for each token. */
  readonly #weighs: boolean;
  #lastSampled?: { token: Token; at: number };

  constructor(sequence: LlamaContextSequence, prompt: Prompt, signal: AbortSignal, weighs: boolean) {
    this.#weighs = weighs;
    this.#sequence = sequence;
    this.#prompt = prompt;
    this.#signal = signal;
  }

  /** Brings the prompt's fixed start into the cache: from disk, or else by evaluating it and saving it there. */
  async restorePrefix(store: PrefixStore): Promise<void> {
    const prefix = this.#prompt.tokens.slice(0, this.#prompt.fixed);
    const { firstDifferentIndex: held } = this.#sequence.compareContextTokens(prefix);
    if (prefix.length < MIN_SAVED_TOKENS || held >= prefix.length) return;
    if (await store.load(this.#sequence, prefix)) return;
    const rest = await this.#feedAllButLastBatch(prefix);
    await this.#sequence.evaluateWithoutGeneratingNewTokens(rest);
    await store.save(this.#sequence);
  }

  async sample(reply: Token[], options: SequenceEvaluateOptions): Promise<Token | undefined> {
    const tokens = [...this.#prompt.tokens, ...reply];
    const batch = await this.#feedAllButLastBatch(tokens);
    const wanted = { confidence: this.#weighs } as { confidence: true };
    for await (const { token, confidence = 1 } of this.#sequence.evaluateWithMetadata(batch, wanted, options)) {
      this.confidence *= confidence;
      this.outputTokens++;
      this.#lastSampled = { token, at: tokens.length };
      return token;
    }
    return undefined;
  }

  /** The last batch is never empty: the next token can only be sampled right after an evaluation. */
  async #feedAllButLastBatch(tokens: Token[]): Promise<Token[]> {
    this.#signal.throwIfAborted();
    // No shifting: a moved token would keep the state that it had after other text.
    await this.#sequence.adaptStateToTokens(tokens.slice(0, -1), false);
    let at = this.#sequence.nextTokenIndex;
    this.#count(tokens, at);
    for (const { batchSize } = this.#sequence.context; tokens.length - at > batchSize; at += batchSize) {
      await this.#sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(at, at + batchSize));
      this.#signal.throwIfAborted();
    }
    return tokens.slice(at);
  }

  #count(tokens: Token[], from: number): void {
    const inPrompt = Math.max(0, Math.min(tokens.length, this.#prompt.tokens.length) - from);
    const last = this.#lastSampled;
    const countedAlready = last && last.at >= from && tokens[last.at] === last.token ? 1 : 0;
    this.newPromptTokens += inPrompt;
    this.outputTokens += tokens.length - from - inPrompt - countedAlready;
  }
}
