import type { LlamaContextSequence } from 'node-llama-cpp';
import pLimit from 'p-limit';
import { ErrandError, errorText } from '../../core/errors.ts';
import type { Model, ModelReply, ModelRequest } from '../../core/model.ts';
import { abortable } from '../../util/abortable.ts';
import { withinSeconds } from '../../util/deadline.ts';
import type { ModelSettings } from '../settings.ts';
import { lateReply, SLOW_MODEL_SECONDS } from '../time-limits.ts';
import { ChatTokenizer } from './chat-tokenizer.ts';
import { type Decoder, decodeForms, decodeFreely } from './decode.ts';
import type { Engine } from './engine.ts';
import { Evaluator } from './evaluator.ts';
import { isWholeJson, jsonGrammar } from './json-grammar.ts';
import type { PrefixStore } from './prefix-store.ts';
import { onSpareCores } from './spare-cores.ts';

const MAX_OUTPUT_TOKENS = 1024;

/** A loaded GGUF model. Calls take turns on its one KV cache. */
export class EmbeddedModel implements Model {
  readonly name: string;
  readonly contextWindow: number;
  readonly constrained = true;
  readonly #sequence: LlamaContextSequence;
  readonly #settings: ModelSettings;
  readonly #prefixes: PrefixStore;
  readonly #tokenizer: ChatTokenizer;
  readonly #closing = new AbortController();
  /** A call's time starts with its turn. */
  readonly #queue = pLimit(1);
  /** A call that was given up keeps the KV cache until its last batch ends. */
  readonly #engine = pLimit(1);

  readonly #library: Engine;

  constructor(
    name: string,
    sequence: LlamaContextSequence,
    prefixes: PrefixStore,
    settings: ModelSettings,
    library: Engine,
  ) {
    this.#library = library;
    this.name = name;
    this.contextWindow = Math.min(sequence.contextSize, settings.contextWindow ?? Infinity);
    this.#sequence = sequence;
    this.#settings = settings;
    this.#prefixes = prefixes;
    this.#tokenizer = new ChatTokenizer(sequence.model);
  }

  countTokens = (text: string): number => this.#tokenizer.plain(text).length;

  generate(request: ModelRequest): Promise<ModelReply> {
    const stop = AbortSignal.any([request.signal, this.#closing.signal]);
    const seconds = this.#settings.modelTimeout ?? SLOW_MODEL_SECONDS;
    const turn = this.#queue(() => {
      const reply = (signal: AbortSignal) =>
        this.#engine(() => this.#onCores(() => this.#reply({ ...request, signal })));
      return withinSeconds(seconds, stop, lateReply(this.name, seconds), reply);
    });
    return abortable(turn, stop).catch((error) => {
      if (stop.aborted || error instanceof ErrandError) throw error;
      const advice = 'If memory is short, lower --context-window or use a smaller model.';
      throw new ErrandError('model', `${this.name} failed: ${errorText(error)}. ${advice}`, { cause: error });
    });
  }

  async close(): Promise<void> {
    this.#closing.abort(new ErrandError('model', `${this.name} is closed.`));
    await this.#engine(() => {});
    if (!this.#sequence.disposed) await this.#sequence.model.dispose();
  }

  #onCores<T>(work: () => Promise<T>): Promise<T> {
    return this.#settings.threads ? work() : onSpareCores(this.#sequence.model.llama, work);
  }

  async #reply({ messages, constraint, signal }: ModelRequest): Promise<ModelReply> {
    signal.throwIfAborted();
    const prompt = this.#tokenizer.prompt(messages);
    const inputTokens = prompt.tokens.length;
    // node-llama-cpp drops old tokens as soon as the last cell is needed.
    const room = this.contextWindow - inputTokens - 1;
    if (room < 1) {
      throw new ErrandError(
        'input',
        `The prompt has ${inputTokens} tokens, and the context window of ${this.name} holds ${this.contextWindow}. ` +
          'Shorten the task or the prompts, raise --context-window, or use a model with a larger window.',
      );
    }
    const weighs = constraint?.kind === 'forms' && constraint.weighed === true;
    const evaluator = new Evaluator(this.#sequence, prompt, signal, weighs);
    await evaluator.restorePrefix(this.#prefixes);
    const decoder = this.#decoder(evaluator, Math.min(room, this.#settings.maxOutputTokens ?? MAX_OUTPUT_TOKENS));
    const reply = await this.#decode(decoder, constraint);
    const { newPromptTokens, outputTokens, confidence } = evaluator;
    const cachedTokens = Math.max(0, inputTokens - newPromptTokens);
    return { ...reply, ...(weighs && { confidence }), usage: { inputTokens, cachedTokens, outputTokens, cost: 0 } };
  }

  async #decode(decoder: Decoder, constraint: ModelRequest['constraint']) {
    if (!constraint) return decodeFreely(decoder);
    if (constraint.kind === 'forms') return decodeForms(decoder, constraint.forms);
    return decodeFreely(decoder, await jsonGrammar(this.#sequence.model.llama, constraint.schema), isWholeJson);
  }

  #decoder(evaluator: Evaluator, maxTokens: number): Decoder {
    const { model } = this.#sequence;
    const { temperature = 0 } = this.#settings;
    return {
      tokenize: (text) => this.#tokenizer.plain(text),
      textOf: (tokens, before) => model.detokenize(tokens, true, before),
      grammar: async (grammar) =>
        new this.#library.LlamaGrammarEvaluationState({ model, grammar: await model.llama.createGrammar({ grammar }) }),
      async next(reply, grammarEvaluationState) {
        if (reply.length >= maxTokens) return 'length';
        // The default seed is the time in seconds, which would repeat from token to token.
        const seed = Math.floor(Math.random() * 2 ** 32);
        return (await evaluator.sample(reply, { temperature, seed, grammarEvaluationState })) ?? 'stop';
      },
    };
  }
}
