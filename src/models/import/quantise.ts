import { toHalf } from './half-float.ts';

/** Weights are stored in blocks of this many, each block with one half-precision scale. */
export const BLOCK = 32;

export interface Encoding {
  ggmlType: number;
  bytesPerBlock: number;
  encode(values: Float32Array): Buffer;
}

/** The value furthest from zero, with its sign. */
function peakOf(values: Float32Array, start: number): number {
  let peak = 0;
  for (let i = start; i < start + BLOCK; i++) {
    const value = values[i] ?? 0;
    if (Math.abs(value) > Math.abs(peak)) peak = value;
  }
  return peak;
}

function encodeQ8(values: Float32Array): Buffer {
  const bytes = Buffer.alloc((values.length / BLOCK) * 34);
  for (let start = 0, at = 0; start < values.length; start += BLOCK, at += 34) {
    const scale = Math.abs(peakOf(values, start)) / 127;
    const inverse = scale && 1 / scale;
    bytes.writeUInt16LE(toHalf(scale), at);
    // The offset keeps the sum positive, so that truncating it rounds.
    for (let i = 0; i < BLOCK; i++) bytes[at + 2 + i] = (((values[start + i] ?? 0) * inverse + 128.5) | 0) - 128;
  }
  return bytes;
}

function encodeQ4(values: Float32Array): Buffer {
  const bytes = Buffer.alloc((values.length / BLOCK) * 18);
  for (let start = 0, at = 0; start < values.length; start += BLOCK, at += 18) {
    const scale = peakOf(values, start) / -8;
    const inverse = scale && 1 / scale;
    bytes.writeUInt16LE(toHalf(scale), at);
    for (let i = 0; i < BLOCK / 2; i++) {
      const low = Math.min(15, ((values[start + i] ?? 0) * inverse + 8.5) | 0);
      const high = Math.min(15, ((values[start + i + BLOCK / 2] ?? 0) * inverse + 8.5) | 0);
      bytes[at + 2 + i] = low | (high << 4);
    }
  }
  return bytes;
}

export const F32: Encoding = {
  ggmlType: 0,
  bytesPerBlock: 4 * BLOCK,
  encode: (values) => Buffer.from(values.buffer, values.byteOffset, values.byteLength),
};
export const Q4_0: Encoding = { ggmlType: 2, bytesPerBlock: 18, encode: encodeQ4 };
export const Q8_0: Encoding = { ggmlType: 8, bytesPerBlock: 34, encode: encodeQ8 };
