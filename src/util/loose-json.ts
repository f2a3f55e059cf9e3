import { requireModule } from './require-module.ts';
import { withoutFence } from './text.ts';

const MAY_BE_LOOSE = /\/[/*]|,\s*[\]}]/;

/** JSON as editors let it be written: with comments and trailing commas. A fault stays at its line and column. */
export function strictJson(source: string): string {
  const text = withoutFence(source);
  if (!MAY_BE_LOOSE.test(text)) return text;
  // Not `parse`: callers need the text, for the spelling of numbers and the positions of faults.
  const scanner = requireModule<typeof import('jsonc-parser')>('jsonc-parser').createScanner(text);
  const pieces: string[] = [];
  let [copied, last, end] = [0, 0, 0];
  const blank = (from: number, to: number) => {
    pieces.push(text.slice(copied, from), text.slice(from, to).replace(/[^ \n]/g, ' '));
    copied = to;
  };
  for (const next = /\S/g; next.test(text); next.lastIndex = scanner.getPosition()) {
    const start = next.lastIndex - 1;
    // The scanner would keep white space, at 32 bytes a character.
    scanner.setPosition(start);
    scanner.scan();
    const opening = text.slice(start, start + 2);
    if (opening === '//' || opening === '/*') continue;
    if (text[last] === ',' && /^[\]}]/.test(opening)) blank(last, start);
    else if (text.slice(end, start).includes('/')) blank(end, start);
    [last, end] = [start, scanner.getPosition()];
  }
  blank(end, text.length);
  return pieces.join('');
}

/** Rewrites each number outside a string. NaN and Infinity count, as Python writes them. */
export const replaceNumbers = (json: string, replace: (number: string) => string): string =>
  // A string that is never closed counts too, or each quote in it would be tried as the start of another.
  json.replace(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|-?\d[\d.eE+-]*|NaN|-?Infinity/g, (token) =>
    token.startsWith('"') ? token : replace(token),
  );
