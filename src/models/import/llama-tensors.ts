import { type LlamaConfig, ropeFactors } from './llama-config.ts';
import { cannotImport } from './read-json.ts';
import type { StoredTensor } from './safetensors.ts';

/** The halves of a head's rows are rotated against each other; llama.cpp wants each pair side by side. */
function interleaved({ shape, read }: StoredTensor, headRows: number): StoredTensor {
  const width = shape[1] ?? 1;
  return {
    shape,
    async read(first, count) {
      const values = await read(first, count);
      const result = new Float32Array(count);
      for (let row = 0; row < count / width; row++) {
        const inHead = row % headRows;
        const from = row - inHead + (inHead >> 1) + (inHead & 1) * (headRows / 2);
        result.set(values.subarray(from * width, (from + 1) * width), row * width);
      }
      return result;
    },
  };
}

/** A Llama model's tensors under their GGUF names and in GGUF's layout. Read them in whole heads of rows. */
export function llamaTensors(
  folder: string,
  stored: Map<string, StoredTensor>,
  config: LlamaConfig,
): Map<string, StoredTensor> {
  const { hidden_size: hidden, intermediate_size: wide, head_dim: head, vocab_size: vocabulary } = config;
  const [queries, keys] = [config.num_attention_heads * head, config.num_key_value_heads * head];
  const unused = new Set(stored.keys());
  const tensors = new Map<string, StoredTensor>();
  const take = (from: string, to: string, ...shape: number[]) => {
    const tensor = stored.get(`${from}.weight`);
    if (!tensor) throw cannotImport(folder, `it lacks the tensor ${from}.weight`);
    if (tensor.shape.join() !== shape.join()) throw cannotImport(folder, `${from}.weight does not fit its config.json`);
    unused.delete(`${from}.weight`);
    tensors.set(`${to}.weight`, /attn_[qk]$/.test(to) ? interleaved(tensor, head) : tensor);
  };

  take('model.embed_tokens', 'token_embd', vocabulary, hidden);
  take('model.norm', 'output_norm', hidden);
  if (stored.has('lm_head.weight')) take('lm_head', 'output', vocabulary, hidden);
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const [from, to] = [`model.layers.${layer}`, `blk.${layer}`];
    take(`${from}.input_layernorm`, `${to}.attn_norm`, hidden);
    take(`${from}.self_attn.q_proj`, `${to}.attn_q`, queries, hidden);
    take(`${from}.self_attn.k_proj`, `${to}.attn_k`, keys, hidden);
    take(`${from}.self_attn.v_proj`, `${to}.attn_v`, keys, hidden);
    take(`${from}.self_attn.o_proj`, `${to}.attn_output`, hidden, queries);
    take(`${from}.post_attention_layernorm`, `${to}.ffn_norm`, hidden);
    take(`${from}.mlp.gate_proj`, `${to}.ffn_gate`, wide, hidden);
    take(`${from}.mlp.up_proj`, `${to}.ffn_up`, wide, hidden);
    take(`${from}.mlp.down_proj`, `${to}.ffn_down`, hidden, wide);
  }
  const extra = [...unused].find((name) => !name.endsWith('.inv_freq'));
  if (extra) throw cannotImport(folder, `the tensor ${extra} is not part of a plain Llama model`);

  const factors = ropeFactors(config);
  if (factors) {
    const read = async (first: number, count: number) => factors.subarray(first, first + count);
    tensors.set('rope_freqs.weight', { shape: [factors.length], read });
  }
  return tensors;
}
