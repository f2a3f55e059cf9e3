import type { Span } from './readings.ts';

/** Characters that OCR takes for each other. */
const ALIKE = ['o0q@', 'l1i|!j][', 's5$', 'b8', 'z2', 'g9', 'uv'];
const STAND_IN = new Map(ALIKE.flatMap((group) => [...group].map((one) => [one, group.charAt(0)] as const)));
/** A shorter value turns up by chance inside a longer text, so it counts only as a word of its own. */
const SHORTEST_INSIDE = 8;
/** So much of a value, in a word of its own, is taken for that value cut off. */
const SHORTEST_PIECE = 6;

const blurred = (text: string): string =>
  [...text.normalize('NFKD').toLowerCase()]
    .map((one) => STAND_IN.get(one) ?? one)
    .join('')
    .replace(/[^\p{L}\p{N}]/gu, '');

/** The stretches of `text` that are `needle` but for at most a quarter of its characters. Sellers' algorithm. */
function nearSpans(text: string, needle: string): Span[] {
  const found: { span: Span; cost: number }[] = [];
  let column = Array.from({ length: needle.length + 1 }, (_, cost) => ({ cost, start: 0 }));
  for (let end = 1; end <= text.length; end++) {
    const next = [{ cost: 0, start: end }];
    for (let row = 1; row <= needle.length; row++) {
      const steps = [
        [column[row - 1], Number(needle[row - 1] !== text[end - 1])],
        [column[row], 1],
        [next[row - 1], 1],
      ] as const;
      const ways = steps.map(([from, price]) => ({ cost: (from?.cost ?? 0) + price, start: from?.start ?? 0 }));
      next.push(ways.reduce((best, way) => (way.cost < best.cost ? way : best)));
    }
    column = next;
    const { cost = 0, start = 0 } = next.at(-1) ?? {};
    if (cost > needle.length / 4) continue;
    // Of matches that overlap, only the closest counts, or the words beside a value would go with it.
    const last = found.at(-1);
    if (!last || last.span[1] - start < needle.length / 2) found.push({ span: [start, end], cost });
    else if (cost < last.cost) Object.assign(last, { span: [start, end], cost });
  }
  return found.map(({ span }) => span);
}

/** For each of the words that OCR has read, whether it may be a part of this value, read rightly or not. */
export function misreadings(words: string[], value: string): boolean[] {
  const [needle, texts] = [blurred(value), words.map(blurred)];
  if (needle.length < 4) return words.map(() => false);
  const spans = needle.length >= SHORTEST_INSIDE ? nearSpans(texts.join(''), needle) : [];
  let end = 0;
  return texts.map((text, index) => {
    const start = end;
    end += text.length;
    if (spans.some(([from, to]) => from < end && start < to)) return true;
    if (needle.length < SHORTEST_INSIDE) return text.length <= needle.length + 2 && nearSpans(text, needle).length > 0;
    // A plain word is too often a label: "Password", for the value "Password-2291".
    const isTelling = !/^\p{L}\p{Ll}*\p{P}?$/u.test(words[index] ?? '') || text.length >= 2 * SHORTEST_PIECE;
    return isTelling && text.length >= SHORTEST_PIECE && nearSpans(needle, text).length > 0;
  });
}
