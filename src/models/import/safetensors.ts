import { readdirSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { ErrandError } from '../../core/errors.ts';
import { fromHalf } from './half-float.ts';
import { cannotImport } from './read-json.ts';

const MAX_HEADER_BYTES = 100 * 2 ** 20;
const WIDTHS: Record<string, number> = { F32: 4, F16: 2, BF16: 2 };

const headerSchema = z.record(
  z.string(),
  z.object({ dtype: z.string(), shape: z.array(z.int()), data_offsets: z.tuple([z.int(), z.int()]) }),
);

export interface StoredTensor {
  shape: number[];
  /** `count` values from the `first`, in row order. */
  read(first: number, count: number): Promise<Float32Array>;
}

export const valueCount = (shape: number[]): number => shape.reduce((a, b) => a * b, 1);

async function readBytes(path: string, position: number, length: number): Promise<ArrayBuffer> {
  const file = await open(path);
  try {
    const bytes = new Uint8Array(length);
    const { bytesRead } = await file.read(bytes, 0, length, position);
    if (bytesRead < length) throw damaged(path);
    return bytes.buffer;
  } finally {
    await file.close();
  }
}

const damaged = (path: string) =>
  new ErrandError('input', `${path} is cut short or is not a safetensors file. Download it again.`);

let halves: Float32Array | undefined;

function toFloats(bytes: ArrayBuffer, dtype: string): Float32Array {
  if (dtype === 'F32') return new Float32Array(bytes);
  const words = new Uint16Array(bytes);
  const floats = new Float32Array(words.length);
  if (dtype === 'BF16') {
    const bits = new Uint32Array(floats.buffer);
    for (let i = 0; i < words.length; i++) bits[i] = (words[i] ?? 0) << 16;
  } else {
    halves ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => fromHalf(bits));
    for (let i = 0; i < words.length; i++) floats[i] = halves[words[i] ?? 0] ?? 0;
  }
  return floats;
}

async function readHeader(path: string) {
  const length = Number(new DataView(await readBytes(path, 0, 8)).getBigUint64(0, true));
  if (length > MAX_HEADER_BYTES) throw damaged(path);
  const json = Buffer.from(await readBytes(path, 8, length)).toString();
  try {
    const { __metadata__, ...entries } = JSON.parse(json);
    return { entries: headerSchema.parse(entries), dataStart: 8 + length };
  } catch {
    throw damaged(path);
  }
}

/** The tensors of all the shards in a folder, by name. */
export async function openSafetensors(folder: string): Promise<Map<string, StoredTensor>> {
  const tensors = new Map<string, StoredTensor>();
  const shards = readdirSync(folder).filter((name) => /^model.*\.safetensors$/.test(name));
  if (shards.length === 0) throw cannotImport(folder, 'it has no model.safetensors');
  for (const path of shards.map((name) => join(folder, name))) {
    const { entries, dataStart } = await readHeader(path);
    const dataBytes = statSync(path).size - dataStart;
    for (const [name, { dtype, shape, data_offsets }] of Object.entries(entries)) {
      // Some encoders store the numbers 0, 1, 2… beside their weights.
      if (name.endsWith('.position_ids')) continue;
      const [start, end] = data_offsets;
      const width = WIDTHS[dtype];
      if (!width) throw cannotImport(folder, `${name} is stored as ${dtype}, not as F32, F16 or BF16`);
      if (end > dataBytes || end - start !== valueCount(shape) * width) throw damaged(path);
      tensors.set(name, {
        shape,
        read: async (first, count) =>
          toFloats(await readBytes(path, dataStart + start + first * width, count * width), dtype),
      });
    }
  }
  return tensors;
}
