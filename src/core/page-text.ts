import { escapeRegExp, fold } from '../util/text.ts';

/** A run of text, or a control as `name: value`. */
export interface Piece {
  text: string;
  /** Its column, from 0. */
  cell: number;
  kind: 'text' | 'heading' | 'control';
}

export type Line = Piece[];

/** The arguments of `text`. In `like`, `{}` stands for the value. */
export interface ValuePlace {
  near: string;
  column?: string | undefined;
  like?: string | undefined;
}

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

/** A printed screen, or what `read` gave. A journal has nothing else, so recording and replay both start from it. */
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

export const bare = (label: string): string => label.replace(/[\s:：]+$/, '');

export const widthOf = (line: Line): number => (line.at(-1)?.cell ?? 0) + 1;

const isLabel = ({ text }: Piece, label: string): boolean => fold(bare(text)) === fold(bare(label));

function inColumn(lines: Line[], row: number, column: string): string | undefined {
  const line = lines[row] ?? [];
  const header = lines.slice(0, row).findLast((above) => above.some((piece) => isLabel(piece, column)));
  const cell = header?.find((piece) => isLabel(piece, column))?.cell;
  // A header may lack its last cell, over the buttons. Any other difference may have shifted the columns.
  const isAligned = header && [0, 1].includes(widthOf(line) - widthOf(header));
  return isAligned ? line.find((piece) => piece.cell === cell)?.text : undefined;
}

/** What follows each label: the next piece if the label is a whole one, or else the rest of its own. */
function following(lines: Line[], { near, column }: ValuePlace): (string | undefined)[] {
  const whole = lines.flatMap((line, row) => line.flatMap((piece, at) => (isLabel(piece, near) ? { row, at } : [])));
  if (column) return whole.map(({ row }) => inColumn(lines, row, column));
  if (whole.length > 0) return whole.map(({ row, at }) => (lines[row]?.[at + 1] ?? lines[row + 1]?.[0])?.text);
  const label = wholly(bare(near), 'gi');
  const rests = lines
    .flat()
    .flatMap(({ text }) => [...text.matchAll(label)].map(({ index, 0: found }) => text.slice(index + found.length)));
  const marked = rests.filter((rest) => /^\s*[:：]/.test(rest));
  return (marked.length > 0 ? marked : rests).map((rest) => rest.replace(/^[\s:：]+/, ''));
}

/** Every value that a place may mean. Only a single one may be used. */
export function readValues(lines: Line[], place: ValuePlace): string[] {
  const [before = '', after = ''] = (place.like ?? '').split('{}').map(escaped);
  const shape = new RegExp(`^${before}(.+?)${after}${after ? String.raw`(?:\s|$)` : '$'}`, 'su');
  return [...new Set(following(lines, place).flatMap((text) => shape.exec(text ?? '')?.[1]?.trim() || []))];
}
