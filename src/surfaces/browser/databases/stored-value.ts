/**
 * A value of IndexedDB as JSON, in the notation of Playwright's `storageState`: a collection is a list that starts
 * with its kind, and `ref` counts collections from 1. Files and keys, which Playwright does not save, have kinds of ours.
 */
export type Encoded = unknown;

const ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
  view: DataView,
};

const SPECIAL = { undefined, null: null, NaN: Number.NaN, Infinity: 1 / 0, '-Infinity': -1 / 0, '-0': -0 };

const toBase64 = (bytes: Uint8Array): string => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

const fromBase64 = (text: string): ArrayBuffer => Uint8Array.from(atob(text), (mark) => mark.charCodeAt(0)).buffer;

async function inOrder<Item>(items: Iterable<Item>, change: (item: Item) => Promise<unknown>): Promise<unknown[]> {
  const changed = [];
  for (const item of items) changed.push(await change(item));
  return changed;
}

/** Rejects for a key that may not leave the browser. */
export async function encode(value: unknown, seen = new Map<unknown, number>()): Promise<Encoded> {
  const [special] = Object.entries(SPECIAL).find(([, one]) => Object.is(one, value)) ?? [];
  if (special) return { v: special };
  if (typeof value === 'bigint') return { bi: String(value) };
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Date) return { d: value.toJSON() ?? '' };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  if (ArrayBuffer.isView(value)) {
    const [k] = Object.entries(ARRAYS).find(([, kind]) => value instanceof kind) ?? ['ui8'];
    return { ta: { k, b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) } };
  }
  if (value instanceof Blob) {
    const b = toBase64(new Uint8Array(await value.arrayBuffer()));
    return { blob: { b, type: value.type, name: value instanceof File ? value.name : undefined } };
  }
  if (globalThis.CryptoKey && value instanceof CryptoKey) {
    const jwk = await crypto.subtle.exportKey('jwk', value);
    return { key: { jwk, algorithm: await encode(value.algorithm), usages: value.usages } };
  }
  if (seen.has(value)) return { ref: seen.get(value) };
  seen.set(value, seen.size + 1);
  const listed = async (kind: string, items: Iterable<unknown>) => [
    kind,
    ...(await inOrder(items, (item) => encode(item, seen))),
  ];
  if (value instanceof Map) return listed('m', [...value].flat());
  if (value instanceof Set) return listed('s', value);
  return Array.isArray(value) ? listed('a', value) : listed('o', Object.entries(value).flat());
}

async function decodeCollection([kind, ...encoded]: Encoded[], seen: unknown[]): Promise<unknown> {
  const made = kind === 'm' ? new Map() : kind === 's' ? new Set() : kind === 'a' ? ([] as unknown[]) : {};
  seen.push(made);
  const items = await inOrder(encoded, (item) => decode(item, seen));
  for (const [at, item] of items.entries()) {
    if (Array.isArray(made)) made.push(item);
    else if (made instanceof Set) made.add(item);
    else if (at % 2 === 0) continue;
    else if (made instanceof Map) made.set(items[at - 1], item);
    else Object.defineProperty(made, String(items[at - 1]), { value: item, enumerable: true });
  }
  return made;
}

interface Tagged {
  ref?: number;
  v?: keyof typeof SPECIAL;
  bi?: string;
  d?: string;
  r?: { p: string; f: string };
  e?: { n: string; m: string };
  ab?: { b: string };
  ta?: { k: keyof typeof ARRAYS; b: string };
  blob?: { b: string; type: string; name?: string };
  key?: { jwk: JsonWebKey; algorithm: Encoded; usages: KeyUsage[] };
  /** A list and an object, as earlier versions of Playwright wrote them. */
  a?: Encoded[];
  o?: { k: string; v: Encoded }[];
}

export async function decode(value: Encoded, seen: unknown[] = []): Promise<unknown> {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return decodeCollection(value, seen);
  const { ref, v, bi, d, r, e, ab, ta, blob, key, a, o }: Tagged = value;
  if (a) return decodeCollection(['a', ...a], seen);
  if (o) return decodeCollection(['o', ...o.flatMap((entry) => [entry.k, entry.v])], seen);
  if (ref) return seen[ref - 1];
  if (v) return SPECIAL[v];
  if (bi) return BigInt(bi);
  if (d !== undefined) return new Date(d);
  if (r) return new RegExp(r.p, r.f);
  if (e) return Object.assign(new Error(e.m), { name: e.n });
  if (ab) return fromBase64(ab.b);
  if (ta) return Reflect.construct(ARRAYS[ta.k], [fromBase64(ta.b)]);
  if (blob) return blob.name ? new File([fromBase64(blob.b)], blob.name, blob) : new Blob([fromBase64(blob.b)], blob);
  if (!key) throw new Error(`a value is of the unknown kind "${Object.keys(value)}"`);
  return crypto.subtle.importKey('jwk', key.jwk, (await decode(key.algorithm)) as Algorithm, true, key.usages);
}
