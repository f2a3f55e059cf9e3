import { refuse } from './fault.ts';
import { spend } from './limits.ts';

const BLANKS = /([\t-\r ]+)/;
/** After a hyphen between letters, and on both sides of a double dash between words. */
const INSIDE_WORD =
  /(?<=\p{L}\p{L}-|\p{L}-\p{L}-)(?=\p{L}-?\p{L})|(?<=[\p{L}\p{N}_!"'&.,?])(?=-{2,}[\p{L}\p{N}_])|(?=[\p{L}\p{N}_])(?<=[\p{L}\p{N}_!"'&.,?]-{2,})/u;

const isBlank = (chunk: string[] | undefined): boolean => chunk?.every((character) => !character.trim()) ?? false;

/** Breaks a line where Python's `textwrap` would. */
export function wrapLine(text: string, width: number, breakLong: boolean, breakAtHyphens: boolean): string[] {
  if (width < 1) refuse('The width must be at least 1.');
  const words = text.split(BLANKS).flatMap((word) => (breakAtHyphens ? word.split(INSIDE_WORD) : word));
  const waiting = words.flatMap((word) => (word ? [[...word]] : [])).reverse();
  const lines: string[] = [];
  while (waiting.length > 0) {
    if (lines.length > 0 && isBlank(waiting.at(-1))) waiting.pop();
    const line: string[][] = [];
    let room = width;
    let next = waiting.at(-1);
    for (; next && next.length <= room; next = waiting.at(-1)) {
      line.push(next);
      room -= next.length;
      waiting.pop();
    }
    if (next && next.length > width && (breakLong || line.length === 0)) {
      spend(next.length / 32);
      const hyphen = breakAtHyphens ? next.slice(0, room).lastIndexOf('-') : -1;
      const end = next.slice(0, Math.max(0, hyphen)).some((character) => character !== '-') ? hyphen + 1 : room;
      line.push(next.splice(0, breakLong ? end : next.length));
      if (next.length === 0) waiting.pop();
    }
    if (isBlank(line.at(-1))) line.pop();
    if (line.length > 0) lines.push(line.flat().join(''));
  }
  return lines;
}
