import { parseJson, withoutNumerals } from '../core/numeral.ts';

const MAX_STARTS = 50;

function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  for (const token of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"|[{}]/gs)) {
    if (token[0] === '{') depth++;
    if (token[0] === '}' && --depth === 0) return start + token.index + 1;
  }
  return undefined;
}

/** The first balanced JSON object in a text, whatever prose or code fence is around it. */
export function firstJsonObject(text: string): unknown {
  for (const { index } of [...text.matchAll(/\{/g)].slice(0, MAX_STARTS)) {
    const end = endOfObject(text, index);
    try {
      if (end !== undefined) return withoutNumerals(parseJson(text.slice(index, end)));
    } catch {
      // Braces in prose: try the next one.
    }
  }
  return undefined;
}
