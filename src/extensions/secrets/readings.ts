/** One way to read a text, and where each of its characters stands in the original. */
export interface Reading {
  text: string;
  /** The stretch of the original that the character at `index` came from. */
  source(index: number): Span;
}

export type Span = [start: number, end: number];

const MAX_DECODINGS = 3;
const NEXT_BYTE = '%[89ab][\\da-f]';
const ESCAPE = new RegExp(
  [
    `%[0-7][\\da-f]|%[cd][\\da-f]${NEXT_BYTE}|%e[\\da-f](?:${NEXT_BYTE}){2}|%f[0-4](?:${NEXT_BYTE}){3}`,
    String.raw`\\u[\da-f]{4}|\\x[\da-f]{2}|\\["'\\/|nrtbf]`,
    String.raw`&(?:#\d{1,6}|#x[\da-f]{1,5}|amp|lt|gt|quot|apos);`,
  ].join('|'),
  'gi',
);
const NAMED: Record<string, string> = {
  ...{ '\\n': '\n', '\\r': '\r', '\\t': '\t', '\\b': '\b', '\\f': '\f' },
  ...{ '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&apos;': "'" },
};
/** What pages put between the groups of a value, or at a line's end. A form writes a space as `+`. */
const SPACING = /[\s+\u00ad\u200b-\u200f\u2010-\u2015\u2060-]+/g;

function decode(escaped: string): string {
  if (escaped.startsWith('%')) return Buffer.from(escaped.replaceAll('%', ''), 'hex').toString();
  const [, hex, decimal] = /^(?:\\[ux]|&#x)([\da-f]+)|^&#(\d+)/i.exec(escaped) ?? [];
  if (hex || decimal) return String.fromCodePoint(hex ? Number.parseInt(hex, 16) : Number(decimal));
  return NAMED[escaped] ?? escaped.slice(1);
}

function rewrite(from: Reading, pattern: RegExp, change: (match: string) => string): Reading {
  // Nearly every text holds no secret, so places are worked out only once one is asked for.
  let edits: { at: number; length: number; was: Span }[] | undefined;
  const findEdits = () => {
    let shift = 0;
    return Array.from(from.text.matchAll(pattern), ({ 0: match, index }) => {
      const { length } = change(match);
      const at = index - shift;
      shift += match.length - length;
      return { at, length, was: [index, index + match.length] as Span };
    });
  };
  return {
    text: from.text.replace(pattern, change),
    source(index) {
      edits ??= findEdits();
      let [low, high] = [0, edits.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if ((edits[middle]?.at ?? 0) <= index) low = middle + 1;
        else high = middle;
      }
      const { at, length, was } = edits[low - 1] ?? { at: 0, length: 0, was: [0, 0] };
      if (index >= at + length) return from.source(was[1] + index - at - length);
      return [from.source(was[0])[0], from.source(was[1] - 1)[1]];
    },
  };
}

export const asItIs = (text: string): Reading => ({ text, source: (index) => [index, index + 1] });

/** A text as it is, and with each layer of URL, JSON and HTML escapes undone. */
export function decodings(text: string): Reading[] {
  let last = asItIs(text);
  const all = [last];
  while (all.length <= MAX_DECODINGS) {
    const next = rewrite(last, ESCAPE, decode);
    if (next.text === last.text) break;
    all.push(next);
    last = next;
  }
  return all;
}

/** Without case or spacing. */
export function loosely(original: string): Reading {
  const { text, source } = rewrite(asItIs(original), SPACING, () => '');
  // These two would otherwise change their length, or with their place in a word.
  return { text: text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ'), source };
}
