import { join } from 'node:path';
import { z } from 'zod';
import { float32, type Metadata, text, uint32 } from './gguf-header.ts';
import { readJson } from './read-json.ts';

/** SmolLM3 is Llama without RoPE in every fourth layer. GGUF has no key for that number: llama.cpp assumes it. */
const NO_ROPE_INTERVAL = 4;

const count = z.int().positive();
const tokenId = z.union([z.int(), z.array(z.int()).transform((ids) => ids.at(-1))]).nullish();

const rope = z.looseObject({
  rope_type: z.enum(['default', 'linear', 'llama3']).optional(),
  type: z.enum(['default', 'linear', 'llama3']).optional(),
  rope_theta: z.number().optional(),
  factor: z.number().default(1),
  low_freq_factor: z.number().default(1),
  high_freq_factor: z.number().default(4),
  original_max_position_embeddings: z.number().default(8192),
});

const schema = z
  .object({
    model_type: z.enum(['llama', 'smollm3'], 'only the Llama and SmolLM3 architectures are imported'),
    hidden_size: count,
    intermediate_size: count,
    num_hidden_layers: count,
    num_attention_heads: count,
    num_key_value_heads: count.nullish(),
    head_dim: count.nullish(),
    max_position_embeddings: count,
    vocab_size: count,
    rms_norm_eps: z.number().default(1e-6),
    rope_theta: z.number().default(10_000),
    rope_scaling: rope.nullish(),
    rope_parameters: rope.nullish(),
    bos_token_id: tokenId,
    eos_token_id: tokenId,
    no_rope_layer_interval: count.default(NO_ROPE_INTERVAL),
    no_rope_layers: z.array(z.int()).nullish(),
    use_sliding_window: z.literal(false, 'sliding windows are not imported').nullish(),
  })
  .refine(
    ({ model_type, no_rope_layers: layers, no_rope_layer_interval: interval }) =>
      model_type !== 'smollm3' ||
      (layers?.every((rotates, layer) => !rotates === ((layer + 1) % NO_ROPE_INTERVAL === 0)) ??
        interval === NO_ROPE_INTERVAL),
    { path: ['no_rope_layers'], error: 'only every fourth layer may go without RoPE' },
  )
  .transform((config) => {
    const scaling = config.rope_parameters ?? config.rope_scaling;
    return {
      ...config,
      num_key_value_heads: config.num_key_value_heads ?? config.num_attention_heads,
      head_dim: config.head_dim ?? config.hidden_size / config.num_attention_heads,
      rope_theta: scaling?.rope_theta ?? config.rope_theta,
      rope_scaling: scaling && { ...scaling, type: scaling.rope_type ?? scaling.type },
    };
  });

export type LlamaConfig = z.output<typeof schema>;

export const readLlamaConfig = (folder: string): LlamaConfig => readJson(join(folder, 'config.json'), schema);

const hyperparameters = (config: LlamaConfig): Metadata => ({
  context_length: uint32(config.max_position_embeddings),
  embedding_length: uint32(config.hidden_size),
  feed_forward_length: uint32(config.intermediate_size),
  block_count: uint32(config.num_hidden_layers),
  vocab_size: uint32(config.vocab_size),
  'attention.head_count': uint32(config.num_attention_heads),
  'attention.head_count_kv': uint32(config.num_key_value_heads),
  'attention.key_length': uint32(config.head_dim),
  'attention.value_length': uint32(config.head_dim),
  'attention.layer_norm_rms_epsilon': float32(config.rms_norm_eps),
  'rope.dimension_count': uint32(config.head_dim),
  'rope.freq_base': float32(config.rope_theta),
  ...(config.rope_scaling?.type === 'linear' && {
    'rope.scaling.type': text('linear'),
    'rope.scaling.factor': float32(config.rope_scaling.factor),
  }),
});

export const architectureMetadata = (config: LlamaConfig): Metadata => ({
  'general.architecture': text(config.model_type),
  'general.quantization_version': uint32(2),
  ...Object.fromEntries(
    Object.entries(hyperparameters(config)).map(([key, value]) => [`${config.model_type}.${key}`, value]),
  ),
});

/** Llama 3 slows its long rotary wavelengths by a factor and leaves the short ones; GGUF stores that as a tensor. */
export function ropeFactors({ rope_scaling: scaling, rope_theta, head_dim }: LlamaConfig): Float32Array | undefined {
  if (scaling?.type !== 'llama3') return undefined;
  const { factor, low_freq_factor: low, high_freq_factor: high } = scaling;
  return Float32Array.from({ length: head_dim / 2 }, (_, pair) => {
    const wavelength = 2 * Math.PI * rope_theta ** ((2 * pair) / head_dim);
    const turns = scaling.original_max_position_embeddings / wavelength;
    const kept = Math.min(1, Math.max(0, (turns - low) / (high - low)));
    return 1 / ((1 - kept) / factor + kept);
  });
}
