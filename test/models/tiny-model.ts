const WIDTH = 64;
const SPECIAL = ['<|endoftext|>', '<|im_start|>', '<|im_end|>'];

/** Byte-level BPE spells each byte as one printable character. */
function byteAlphabet() {
  let moved = 0;
  const isPrintable = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  return Array.from({ length: 256 }, (_, byte) => String.fromCodePoint(isPrintable(byte) ? byte : 256 + moved++));
}

function safetensors(shapes) {
  let seed = 1;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647 - 0.5;
  };
  const header = { __metadata__: { format: 'pt' } };
  let offset = 0;
  const data = Object.entries(shapes).map(([name, shape]) => {
    const values = Float32Array.from({ length: shape[0] * (shape[1] ?? 1) }, shape[1] ? random : () => 1);
    header[name] = { dtype: 'F32', shape, data_offsets: [offset, offset + values.byteLength] };
    offset += values.byteLength;
    return Buffer.from(values.buffer);
  });
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...data]);
}

/** The files of a one-layer Llama with random weights. It loads at once, and says nonsense that only a grammar tames. */
export function tinyModel({ config = {}, tokenizerConfig = {}, tensors = {} } = {}) {
  const letters = [...'abcdefghijklmnopqrstuvwxyzĠ'];
  const merges = letters.flatMap((first) => letters.slice(0, -1).map((second) => [first, second]));
  const tokens = [...SPECIAL, '<think>', ...byteAlphabet(), ...merges.map((pair) => pair.join(''))];
  const square = [WIDTH, WIDTH];
  const layer = (name, shape) => [`model.layers.0.${name}.weight`, shape];
  return {
    'config.json': JSON.stringify({
      model_type: 'llama',
      hidden_size: WIDTH,
      intermediate_size: WIDTH,
      num_hidden_layers: 1,
      num_attention_heads: 1,
      max_position_embeddings: 8192,
      vocab_size: tokens.length,
      ...config,
    }),
    'tokenizer.json': JSON.stringify({
      added_tokens: tokens.slice(0, 4).map((content, id) => ({ id, content, special: SPECIAL.includes(content) })),
      pre_tokenizer: { type: 'ByteLevel' },
      model: { type: 'BPE', vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges },
    }),
    'tokenizer_config.json': JSON.stringify({ eos_token: '<|im_end|>', ...tokenizerConfig }),
    'model.safetensors': safetensors({
      'model.embed_tokens.weight': [tokens.length, WIDTH],
      'model.norm.weight': [WIDTH],
      ...Object.fromEntries([
        ...['input', 'post_attention'].map((name) => layer(`${name}_layernorm`, [WIDTH])),
        ...['q', 'k', 'v', 'o'].map((name) => layer(`self_attn.${name}_proj`, square)),
        ...['gate', 'up', 'down'].map((name) => layer(`mlp.${name}_proj`, square)),
      ]),
      ...tensors,
    }),
  };
}
