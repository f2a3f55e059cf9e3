/** About what a sentence encoder reads in full. */
export const PASSAGE_CHARACTERS = 900;

/** For a title or a place. */
export const MAX_LABEL_CHARACTERS = 200;

export interface Passage {
  /** The document's title and the heading above, where the file has them. */
  title?: string | undefined;
  text: string;
  /** Such as `page 3` or `row 12`. */
  place?: string | undefined;
}

/** Why a file is skipped, as the end of a sentence. */
export class Unreadable extends Error {}

/** Where a text may be cut, from the least harmful place to the most. */
const BREAKS = [/\n\s*\n/g, /[.!?]\s|[。！？]/g, /\n/g, /\s/g];

function cutIn(window: string): number {
  for (const pattern of BREAKS) {
    const last = [...window.matchAll(pattern)].at(-1);
    if (last && last.index > window.length / 3) return last.index + last[0].length;
  }
  return window.length - (/[\ud800-\udbff]$/.test(window) ? 1 : 0);
}

/** Pieces of at most a passage's length that hold all of the text. */
export function splitText(text: string): string[] {
  const pieces = [];
  for (let at = 0; at < text.length; ) {
    const window = text.slice(at, at + PASSAGE_CHARACTERS);
    const length = at + window.length < text.length ? cutIn(window) : window.length;
    pieces.push(window.slice(0, length).trim());
    at += length;
  }
  return pieces.filter(Boolean);
}

export const passagesOf = (text: string, about: Omit<Passage, 'text'> = {}): Passage[] =>
  splitText(text).map((piece) => ({ ...about, text: piece }));
