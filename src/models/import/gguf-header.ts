const ALIGNMENT = 32;
const GGUF_VERSION = 3;
const TYPE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };

/** Each value is already encoded, with its type. */
export type Metadata = Record<string, Buffer>;

interface TensorInfo {
  name: string;
  /** Outermost first, as in safetensors. */
  shape: number[];
  ggmlType: number;
  bytes: number;
}

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const string = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const array = (type: number, length: number, items: Buffer[]) =>
  Buffer.concat([u32(TYPE.array), u32(type), u64(length), ...items]);

export const uint32 = (value: number): Buffer => Buffer.concat([u32(TYPE.uint32), u32(value)]);
export const float32 = (value: number): Buffer =>
  Buffer.concat([u32(TYPE.float32), Buffer.from(Float32Array.of(value).buffer)]);
export const bool = (value: boolean): Buffer => Buffer.concat([u32(TYPE.bool), Buffer.of(Number(value))]);
export const text = (value: string): Buffer => Buffer.concat([u32(TYPE.string), string(value)]);
export const texts = (values: string[]): Buffer => array(TYPE.string, values.length, values.map(string));
export const int32s = (values: number[]): Buffer =>
  array(TYPE.int32, values.length, [Buffer.from(Int32Array.from(values).buffer)]);
export const float32s = (values: number[]): Buffer =>
  array(TYPE.float32, values.length, [Buffer.from(Float32Array.from(values).buffer)]);

export const paddingAfter = (bytes: number): Buffer => Buffer.alloc((ALIGNMENT - (bytes % ALIGNMENT)) % ALIGNMENT);

/** All that comes before the tensors' data, which follows in the order given, each padded. */
export function ggufHeader(metadata: Metadata, tensors: TensorInfo[]): Buffer {
  const entries = Object.entries(metadata);
  const parts: Buffer[] = [Buffer.from('GGUF'), u32(GGUF_VERSION), u64(tensors.length), u64(entries.length)];
  for (const [key, value] of entries) parts.push(string(key), value);
  let offset = 0;
  for (const { name, shape, ggmlType, bytes } of tensors) {
    parts.push(string(name), u32(shape.length), ...shape.toReversed().map(u64), u32(ggmlType), u64(offset));
    offset += bytes + paddingAfter(bytes).length;
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header, paddingAfter(header.length)]);
}
