import { join } from 'node:path';
import { GGMLQuantizationType, gguf } from '@huggingface/gguf';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SILENT } from '../../src/core/reporter.ts';
import { fromHalf, toHalf } from '../../src/models/import/half-float.ts';
import { importSafetensors } from '../../src/models/import/import-safetensors.ts';
import { readLlamaConfig, ropeFactors } from '../../src/models/import/llama-config.ts';
import { Q4_0, Q8_0 } from '../../src/models/import/quantise.ts';
import { tempDir } from '../support/cli.ts';
import { tinyModel } from './tiny-model.ts';

const LLAMA_3 = { rope_theta: 500_000, rope_scaling: { rope_type: 'llama3', factor: 32 } };

async function imported(files, choice) {
  const target = join(tempDir(), 'model.gguf');
  await importSafetensors(tempDir(files), target, choice, { reporter: SILENT });
  return gguf(target, { allowLocalFile: true });
}

test('every finite half-precision number survives a round trip', () => {
  expect([0x3c00, 0xc000, 0x7bff, 1].map(fromHalf)).toEqual([1, -2, 65_504, 2 ** -24]);
  const finite = Array.from({ length: 0x7bff }, (_, i) => [i + 1, 0x8001 + i]).flat();
  expect(finite.filter((bits) => toHalf(fromHalf(bits)) !== bits)).toEqual([]);
});

test.each([
  ['Q8_0', Q8_0, 1 / 200, (bytes, i) => bytes.readInt8(2 + i)],
  ['Q4_0', Q4_0, 1 / 7.9, (bytes, i) => ((bytes[2 + (i % 16)] >> (i < 16 ? 0 : 4)) & 15) - 8],
])('%s keeps each weight within one step', (_, { encode }, step, levelAt) => {
  const blocks = fc.float32Array({ minLength: 32, maxLength: 32, min: -100, max: 100, noNaN: true });
  const property = fc.property(blocks, (block) => {
    const bytes = encode(block);
    const scale = fromHalf(bytes.readUInt16LE(0));
    const worst = Math.max(...block.map((value, i) => Math.abs(levelAt(bytes, i) * scale - value)));
    expect(worst).toBeLessThanOrEqual(Math.max(...block.map(Math.abs)) * step + 1e-5);
  });
  fc.assert(property, { seed: 1 });
});

test('another GGUF reader finds what was written', async () => {
  const { vocab_size } = JSON.parse(tinyModel()['config.json']);
  const files = tinyModel({ config: LLAMA_3, tensors: { 'lm_head.weight': [vocab_size, 64] } });
  const { metadata, tensorInfos } = await imported({ ...files, 'chat_template.jinja': 'own' }, 'q4_0');
  expect(metadata).toMatchObject({
    'llama.rope.freq_base': 500_000,
    'tokenizer.ggml.pre': 'gpt-2',
    'tokenizer.ggml.eos_token_id': 2,
    'tokenizer.chat_template': 'own',
  });
  const types = Object.fromEntries(tensorInfos.map(({ name, dtype }) => [name, GGMLQuantizationType[dtype]]));
  expect(types).toMatchObject({ 'output.weight': 'Q8_0', 'blk.0.ffn_up.weight': 'Q4_0', 'rope_freqs.weight': 'F32' });
  expect(tensorInfos[0].shape).toEqual([64n, BigInt(vocab_size)]);
});

test('SmolLM3 is written under its own name, unless llama.cpp would rotate the wrong layers', async () => {
  const smollm3 = (config) => imported(tinyModel({ config: { model_type: 'smollm3', ...config } }));
  const { metadata } = await smollm3({ rope_theta: 5e6, no_rope_layers: [1] });
  expect(metadata).toMatchObject({ 'general.architecture': 'smollm3', 'smollm3.rope.freq_base': 5e6 });
  await expect(smollm3({ no_rope_layers: [0] })).rejects.toThrow(/no_rope_layers.*every fourth layer/);
  await expect(smollm3({ no_rope_layer_interval: 2 })).rejects.toThrow(/every fourth layer/);
  await expect(smollm3({ use_sliding_window: true })).rejects.toThrow(/sliding windows/);
});

test("Llama 3's short wavelengths stay, and its long ones slow down by the factor", () => {
  const factors = [...ropeFactors(readLlamaConfig(tempDir(tinyModel({ config: LLAMA_3 }))))];
  expect(factors.slice(14, 19)).toEqual([1, 1.651, 3.292, 9.667, 32].map((value) => expect.closeTo(value, 2)));
});

test('a SentencePiece vocabulary is scored by the order of its merges', async () => {
  const model = { byte_fallback: true, vocab: { '<0x0A>': 0, '▁a': 1, ab: 2 }, merges: ['a b', '▁ a'] };
  const tokenizer = JSON.stringify({ normalizer: { type: 'Prepend' }, model });
  const { metadata } = await imported({ ...tinyModel(), 'tokenizer.json': tokenizer });
  expect(metadata).toMatchObject({ 'tokenizer.ggml.model': 'llama', 'tokenizer.ggml.add_space_prefix': true });
  expect(metadata['tokenizer.ggml.token_type'].slice(0, 3)).toEqual([6, 1, 1]);
  expect(metadata['tokenizer.ggml.scores'][2]).toBeGreaterThan(metadata['tokenizer.ggml.scores'][1]);
});
