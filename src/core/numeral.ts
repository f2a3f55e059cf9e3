const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/**
 * A number that JavaScript would write in another way, such as `19.90`, `007` or one of twenty digits.
 * It keeps its spelling until something knows whether text or a quantity is meant.
 */
export class Numeral {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  /** Undefined if a number cannot hold all of its whole digits. */
  get quantity(): number | undefined {
    const number = Number(this.text);
    return Math.abs(number) <= (/e/i.test(this.text) ? Number.MAX_VALUE : Number.MAX_SAFE_INTEGER) ? number : undefined;
  }

  /** It starts as a postcode or a phone number does, and as no quantity is written. */
  get isCode(): boolean {
    return /^(\+\d+$|-?0\d)/.test(this.text);
  }

  /** What it is where nothing says which type is meant. */
  toJSON(): number | string {
    return this.isCode ? this.text : (this.quantity ?? this.text);
  }

  toString(): string {
    return this.text;
  }
}

export const readNumeral = (text: string): number | Numeral =>
  String(Number(text)) === text ? Number(text) : new Numeral(text);

const isPlain = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** A copy in which each numeral is a number, or text where a number would lose some of it. */
export function withoutNumerals(value: unknown): unknown {
  if (value instanceof Numeral) return value.toJSON();
  if (Array.isArray(value)) return value.map(withoutNumerals);
  if (!isPlain(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutNumerals(item)]));
}

/** For `JSON.parse`: `{"$number": "19.90"}` stands for a numeral. */
export function reviveNumeral(_key: string, value: unknown): unknown {
  const text = isPlain(value) && '$number' in value && value.$number;
  return typeof text === 'string' && JSON_NUMBER.test(text) ? readNumeral(text) : value;
}

/** `JSON.parse`, with numerals. */
export function parseJson(source: string): unknown {
  const value: unknown = JSON.parse(source);
  const tagged = source.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') || typeof readNumeral(token) === 'number' ? token : `{"$number":"${token}"}`,
  );
  return tagged === source ? value : JSON.parse(tagged, reviveNumeral);
}

/** `JSON.stringify`, with numerals as they were written. */
export function stringifyJson(value: unknown): string {
  if (value instanceof Numeral && JSON_NUMBER.test(value.text)) return value.text;
  if (Array.isArray(value)) return `[${value.map(stringifyJson).join(',')}]`;
  if (!isPlain(value)) return JSON.stringify(value) ?? 'null';
  const fields = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}:${stringifyJson(item)}`);
  return `{${fields.join(',')}}`;
}
