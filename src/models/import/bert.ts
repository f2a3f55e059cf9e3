import { join } from 'node:path';
import { z } from 'zod';
import type { Architecture } from './architecture.ts';
import { bool, float32, int32s, type Metadata, text, texts, uint32 } from './gguf-header.ts';
import { cannotImport, readJson } from './read-json.ts';
import type { StoredTensor } from './safetensors.ts';

const MEAN_POOLING = 1;
const TOKEN_TYPE = { normal: 1, control: 3 };
const SPECIAL = { bos: '[CLS]', eos: '[SEP]', seperator: '[SEP]', unknown: '[UNK]', padding: '[PAD]', mask: '[MASK]' };

const TABLES = {
  word_embeddings: 'token_embd',
  token_type_embeddings: 'token_types',
  position_embeddings: 'position_embd',
};
const LAYER_PARTS = {
  'attention.self.query': 'attn_q',
  'attention.self.key': 'attn_k',
  'attention.self.value': 'attn_v',
  'attention.output.dense': 'attn_output',
  'attention.output.LayerNorm': 'attn_output_norm',
  'intermediate.dense': 'ffn_up',
  'output.dense': 'ffn_down',
  'output.LayerNorm': 'layer_output_norm',
};

const count = z.int().positive();
const configSchema = z.object({
  model_type: z.literal('bert', 'only BERT embedding models are imported'),
  hidden_size: count,
  intermediate_size: count,
  num_hidden_layers: count,
  num_attention_heads: count,
  max_position_embeddings: count,
  type_vocab_size: count.default(2),
  layer_norm_eps: z.number().default(1e-12),
});
const tokenizerSchema = z.object({
  model: z.object({ type: z.literal('WordPiece').optional(), vocab: z.record(z.string(), z.int()) }),
});

/** WordPiece marks a piece that continues a word; llama.cpp marks one that begins it. */
function wordPieces(folder: string): Metadata {
  const { vocab } = readJson(join(folder, 'tokenizer.json'), tokenizerSchema).model;
  const pieces = Object.entries(vocab)
    .sort(([, a], [, b]) => a - b)
    .map(([piece]) => piece);
  const respell = (piece: string) => (/^\[.+\]$/.test(piece) ? piece : `▁${piece}`.replace(/^▁##/, ''));
  const special = Object.values(SPECIAL);
  const ids = Object.entries(SPECIAL).map(([role, piece]) => {
    const id = vocab[piece];
    if (id === undefined) throw cannotImport(folder, `its vocabulary lacks ${piece}`);
    return [`tokenizer.ggml.${role}_token_id`, uint32(id)];
  });
  return {
    'tokenizer.ggml.model': text('bert'),
    'tokenizer.ggml.tokens': texts(pieces.map(respell)),
    'tokenizer.ggml.token_type': int32s(pieces.map((one) => TOKEN_TYPE[special.includes(one) ? 'control' : 'normal'])),
    ...Object.fromEntries(ids),
  };
}

function bertTensors(folder: string, stored: Map<string, StoredTensor>, layers: number): Map<string, StoredTensor> {
  const withBias = (from: string, to: string) =>
    ['weight', 'bias'].map((part): [string, string] => [`${from}.${part}`, `${to}.${part}`]);
  const names = [
    ...Object.entries(TABLES).map(([from, to]): [string, string] => [`embeddings.${from}.weight`, `${to}.weight`]),
    ...withBias('embeddings.LayerNorm', 'token_embd_norm'),
    ...Array.from({ length: layers }, (_, layer) =>
      Object.entries(LAYER_PARTS).flatMap(([from, to]) =>
        withBias(`encoder.layer.${layer}.${from}`, `blk.${layer}.${to}`),
      ),
    ).flat(),
  ];
  return new Map(
    names.map(([from, to]) => {
      const tensor = stored.get(from) ?? stored.get(`bert.${from}`);
      if (!tensor) throw cannotImport(folder, `it lacks the tensor ${from}`);
      return [to, tensor];
    }),
  );
}

/** A sentence encoder such as MiniLM, whose vector is the mean over its tokens. */
export const bert: Architecture = (folder) => {
  const config = readJson(join(folder, 'config.json'), configSchema);
  return {
    metadata: {
      'general.architecture': text('bert'),
      'general.quantization_version': uint32(2),
      'bert.context_length': uint32(config.max_position_embeddings),
      'bert.embedding_length': uint32(config.hidden_size),
      'bert.feed_forward_length': uint32(config.intermediate_size),
      'bert.block_count': uint32(config.num_hidden_layers),
      'bert.attention.head_count': uint32(config.num_attention_heads),
      'bert.attention.layer_norm_epsilon': float32(config.layer_norm_eps),
      'bert.attention.causal': bool(false),
      'bert.pooling_type': uint32(MEAN_POOLING),
      'tokenizer.ggml.token_type_count': uint32(config.type_vocab_size),
      ...wordPieces(folder),
    },
    arrange: (stored) => bertTensors(folder, stored, config.num_hidden_layers),
    rowsPerRead: 2048,
  };
};
