import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readText } from '../../util/files.ts';
import { bool, float32s, int32s, type Metadata, text, texts, uint32 } from './gguf-header.ts';
import type { LlamaConfig } from './llama-config.ts';
import { cannotImport, readJson } from './read-json.ts';

const TOKEN_TYPE = { normal: 1, control: 3, userDefined: 4, unused: 5, byte: 6 };

const tokenizerFile = z.object({
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })).default([]),
  normalizer: z.unknown().optional(),
  pre_tokenizer: z.unknown().optional(),
  post_processor: z.unknown().optional(),
  model: z.object({
    type: z.literal('BPE').optional(),
    byte_fallback: z.boolean().default(false),
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(' '))])),
  }),
});

const tokenName = z
  .union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
  .nullish();
const namedTemplates = z
  .array(z.object({ name: z.string(), template: z.string() }))
  .transform((templates) => templates.find(({ name }) => name === 'default')?.template);
const optionsFile = z.object({
  bos_token: tokenName,
  eos_token: tokenName,
  add_bos_token: z.boolean().nullish(),
  chat_template: z.union([z.string(), namedTemplates]).nullish(),
});

type Tokenizer = z.output<typeof tokenizerFile>;

/** llama.cpp knows each way of splitting text into words by a name. */
function preTokenizerName(preTokenizer: unknown): string | undefined {
  const rules = JSON.stringify(preTokenizer ?? null);
  const steps = [...rules.matchAll(/"type":"(\w+)"/g)].map(([, type]) => type).filter((type) => type !== 'Sequence');
  if (steps.join() === 'ByteLevel') return 'gpt-2';
  if (steps.join() === 'Digits,ByteLevel') return 'smollm';
  if (steps.join() !== 'Split,ByteLevel') return undefined;
  if (rules.includes(String.raw`\\p{L}+|\\p{N}{1,3}| ?`)) return 'llama-bpe';
  return rules.includes(String.raw`\\p{L}+|\\p{N}| ?`) ? 'qwen2' : undefined;
}

function algorithm(folder: string, { model, normalizer, pre_tokenizer }: Tokenizer, tokens: string[]): Metadata {
  if (model.byte_fallback) {
    // SentencePiece joins the pair with the best score first, so an earlier merge must score higher.
    const ranks = new Map(model.merges.map((pair, rank) => [pair.replace(' ', ''), rank] as const).reverse());
    const addsSpace = /"Prepend"|"prepend_scheme":"(first|always)"|"add_prefix_space":true/;
    return {
      'tokenizer.ggml.model': text('llama'),
      'tokenizer.ggml.scores': float32s(tokens.map((token) => -(ranks.get(token) ?? model.merges.length))),
      'tokenizer.ggml.add_space_prefix': bool(addsSpace.test(JSON.stringify([normalizer, pre_tokenizer]))),
    };
  }
  const name = preTokenizerName(pre_tokenizer);
  if (!name) throw cannotImport(folder, 'its tokenizer splits text in a way that is not supported');
  return {
    'tokenizer.ggml.model': text('gpt2'),
    'tokenizer.ggml.pre': text(name),
    'tokenizer.ggml.merges': texts(model.merges),
  };
}

export function tokenizerMetadata(folder: string, config: LlamaConfig): Metadata {
  const tokenizer = readJson(join(folder, 'tokenizer.json'), tokenizerFile);
  const options = readJson(join(folder, 'tokenizer_config.json'), optionsFile);
  const tokens = Array.from({ length: config.vocab_size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => TOKEN_TYPE.unused);
  const define = (id: number, token: string, type: number) => {
    if (id >= tokens.length) throw cannotImport(folder, 'its tokenizer has more tokens than its config.json says');
    [tokens[id], types[id]] = [token, type];
  };
  for (const [token, id] of Object.entries(tokenizer.model.vocab)) {
    const isByte = tokenizer.model.byte_fallback && /^<0x[0-9A-F]{2}>$/.test(token);
    define(id, token, isByte ? TOKEN_TYPE.byte : TOKEN_TYPE.normal);
  }
  for (const { id, content, special } of tokenizer.added_tokens) {
    define(id, content, special ? TOKEN_TYPE.control : TOKEN_TYPE.userDefined);
  }

  const bos = options.bos_token ? tokens.indexOf(options.bos_token) : (config.bos_token_id ?? -1);
  const eos = options.eos_token ? tokens.indexOf(options.eos_token) : (config.eos_token_id ?? -1);
  const addsBos = options.add_bos_token ?? JSON.stringify(tokenizer.post_processor ?? null).includes('"SpecialToken"');
  const templateFile = join(folder, 'chat_template.jinja');
  const template = existsSync(templateFile) ? readText(templateFile) : options.chat_template;
  return {
    ...algorithm(folder, tokenizer, tokens),
    'tokenizer.ggml.tokens': texts(tokens),
    'tokenizer.ggml.token_type': int32s(types),
    'tokenizer.ggml.add_bos_token': bool(addsBos && bos >= 0),
    ...(bos >= 0 && { 'tokenizer.ggml.bos_token_id': uint32(bos) }),
    ...(eos >= 0 && { 'tokenizer.ggml.eos_token_id': uint32(eos) }),
    ...(template && { 'tokenizer.chat_template': text(template) }),
  };
}
