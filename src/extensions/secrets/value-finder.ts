import { asItIs, decodings, loosely, type Reading, type Span } from './readings.ts';

/**
 * How surely a value is the secret wherever it turns up. `distinctive`: always. `word`: where it stands by itself, as
 * a PIN or a plain word. `common`: it is on many screens anyway, and hiding it there would give it away.
 */
type Rarity = 'distinctive' | 'word' | 'common';

const COMMON = new Set(
  `account admin administrator click default demo done email error example guest hello home login name next none null
   page pass password root search secret test testing text true type user username welcome`.split(/\s+/),
);
const ELLIPSIS = /…|\.{3}/g;
/** The least that counts as a value's start before an ellipsis, its end after one, and either with no such sign. */
const [SHORTEST_START, SHORTEST_END, SHORTEST_UNMARKED] = [4, 6, 8];

const fold = (text: string): string => loosely(text).text;

export function rarityOf(value: string): Rarity {
  const folded = fold(value);
  if (value.length < 4 || COMMON.has(folded)) return 'common';
  const shortest = /^\p{L}+$/u.test(folded) ? 12 : /^\d+$/.test(folded) ? 9 : 6;
  return folded.length >= shortest ? 'distinctive' : 'word';
}

/** The part of a value's Base64 that is the same whatever stands around it, at each of its three alignments. */
function inBase64(value: string): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const bytes = Buffer.from(' '.repeat(offset) + value);
    const [from, to] = [Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3)];
    return [bytes.toString('base64').slice(from, to), bytes.toString('base64url').slice(from, to)];
  });
}

const spanIn = ({ source }: Reading, at: number, length: number): Span => [source(at)[0], source(at + length - 1)[1]];

export function* spansOf(reading: Reading, needles: Iterable<string>): Generator<Span> {
  const { text } = reading;
  for (const needle of needles) {
    for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) {
      yield spanIn(reading, at, needle.length);
    }
  }
}

const sameKind = (a = '', b = ''): boolean => /^(\p{Ll}|\p{Lu}){2}$|^\d\d$/u.test(a + b);

/** The longest start of `needle` that stands in `text` just before `at`, or the longest end just after. */
function partAt(text: string, at: number, needle: string, side: 'start' | 'end'): string {
  for (let length = Math.min(needle.length - 1, side === 'start' ? at : text.length - at); length > 0; length--) {
    const part = side === 'start' ? needle.slice(0, length) : needle.slice(-length);
    if (side === 'start' ? text.endsWith(part, at) : text.startsWith(part, at)) return part;
  }
  return '';
}

/** A text, read in every way that a value may be written in it. */
export const readingsOf = (text: string): { origin: Reading; exact: Reading; loose: Reading }[] =>
  decodings(text).map((origin) => ({ origin, exact: asItIs(origin.text), loose: loosely(origin.text) }));

/** Finds one value in texts: as it is, escaped, re-spaced, in another case, in Base64 or cut short. */
export class ValueFinder {
  readonly rarity: Rarity;
  private readonly exact: string[];
  private readonly loose: string[];
  private readonly folded: string;

  constructor(value: string) {
    this.rarity = rarityOf(value);
    this.folded = fold(value);
    // A value that itself holds something like an escape is decoded along with the text around it.
    const forms = decodings(value).map(({ text }) => text);
    this.exact = forms.filter((form) => form === value || form.length >= 4);
    const encoded = this.rarity === 'distinctive' ? inBase64(value) : [];
    const loose = this.rarity === 'common' ? [] : [...forms, ...encoded].map(fold);
    this.loose = [...new Set(loose)].filter((form) => form.length >= 6);
  }

  *find(readings: ReturnType<typeof readingsOf>): Generator<Span> {
    for (const { exact, loose, origin } of readings) {
      const found = [...spansOf(exact, this.exact), ...spansOf(loose, this.loose)];
      if (this.rarity === 'distinctive') found.push(...this.parts(loose));
      for (const [start, end] of found) {
        const { text } = exact;
        const inWord = sameKind(text[start - 1], text[start]) || sameKind(text[end - 1], text[end]);
        if (this.rarity === 'distinctive' || !inWord) yield spanIn(origin, start, end - start);
      }
    }
  }

  private *parts(reading: Reading): Generator<Span> {
    const { text } = reading;
    for (const { 0: mark, index } of text.matchAll(ELLIPSIS)) {
      const start = partAt(text, index, this.folded, 'start').length;
      if (start >= SHORTEST_START) yield spanIn(reading, index - start, start);
      const end = partAt(text, index + mark.length, this.folded, 'end').length;
      if (end >= SHORTEST_END) yield spanIn(reading, index + mark.length, end);
    }
    // Without a digit, such a part is too often a label or a host: "Password", or an address's "example.com".
    const telling = (part: string) => part.length >= SHORTEST_UNMARKED && /\d/.test(part) && /\D|\d{9}/.test(part);
    const [start, end] = [partAt(text, text.length, this.folded, 'start'), partAt(text, 0, this.folded, 'end')];
    if (telling(start)) yield spanIn(reading, text.length - start.length, start.length);
    if (telling(end)) yield spanIn(reading, 0, end.length);
  }
}
