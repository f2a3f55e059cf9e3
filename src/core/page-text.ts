import { escapeRegExp } from '../util/text.ts';

/** A run of text, or a control as `name: value`. */
interface Piece {
  text: string;
  /** Its column, from 0. */
  cell: number;
  kind: 'text' | 'heading' | 'control';
}

type Line = Piece[];

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const STATES =
  'checked|mixed|selected|pressed|expanded|collapsed|disabled|readonly|required|invalid|focused|scrollable|draggable|multiline|partial|password|filled';
const MARK = new RegExp(
  String.raw`\[\d+\] \w+ (${QUOTED})(?: = (${QUOTED}))?(?: (?:${STATES})\b)*(?: ×\d+)?(?: options: [^|]*?(?= \||$))?| \| `,
  'g',
);
const OWN_LINE = /^(Page|App|Window|More above|More below|Cut):/;
const FRONT = new RegExp(`^In front: (?:(alert|confirm|prompt) (${QUOTED})$)?`);
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = String.raw`(?![${UNSPACED}])[\p{L}\p{N}]`;

const escaped = (text: string): string => escapeRegExp(text).replace(/\s+/g, String.raw`\s+`);

/** Matches `text` where it is no part of a longer word or number. */
export function wholly(text: string, flags = ''): RegExp {
  const edge = (character: string | undefined, word: string, number: string) =>
    /\d/.test(character ?? '') ? word + number : new RegExp(WORD, 'u').test(character ?? '') ? word : '';
  const before = edge(text[0], `(?<!${WORD})`, String.raw`(?<!\d[.,:/-])`);
  return new RegExp(before + escaped(text) + edge(text.at(-1), `(?!${WORD})`, String.raw`(?![.,:/-]\d)`), `u${flags}`);
}

function lineOf(printed: string): Line {
  const line: Line = [];
  let [cell, offset] = [0, 0];
  const addText = (end?: number) => {
    const [, marks, text = ''] = /^(#+ )?\\?(.*)$/s.exec(printed.slice(offset, end).trim()) ?? [];
    const kind = marks ? 'heading' : 'text';
    if (text) line.push({ text: text.replace(/\\([[\]])|(?<=<)\\/g, '$1'), cell, kind });
  };
  for (const { 0: mark, 1: name, 2: value, index } of printed.matchAll(MARK)) {
    addText(index);
    offset = index + mark.length;
    const text = [name, value].flatMap((quoted) => (quoted && JSON.parse(quoted)) || []).join(': ');
    if (name === undefined) cell++;
    else line.push({ text, cell, kind: 'control' });
  }
  addText();
  return line;
}

/** What `read` gave, without the address that follows each link. */
export const withoutAddresses = (text: string): string => text.replace(/ <(?:https?|file|mailto|tel):[^\s<>]*>/g, '');

/** A printed screen, or what `read` gave. Each line is cut into its texts and controls. */
export function linesOf(printed: string): Line[] {
  const lines = withoutAddresses(printed)
    .split('\n')
    .map((line) => {
      const [front, kind, text] = FRONT.exec(line) ?? [];
      if (front) return text ? [{ text: `${kind}: ${JSON.parse(text)}`, cell: 0, kind: 'text' as const }] : [];
      return OWN_LINE.test(line) ? [] : lineOf(line);
    });
  return lines.filter((line) => line.length > 0);
}
