import { wholly } from '../../../core/page-text.ts';
import { isControl, type Screen, screenLines } from '../../../core/screen.ts';
import { escapeRegExp, fold } from '../../../util/text.ts';
import { denies } from './wording.ts';

/** A run of text, or a control as `name: value`. An empty cell is a piece with no text. */
export interface Piece {
  text: string;
  /** Its column, from 0. */
  cell: number;
  kind: 'text' | 'heading' | 'control';
  /** It is something to work, and so neither a label nor a value. */
  isButton?: boolean;
  /** Its left edge, where that is known. */
  x?: number | undefined;
}

export type Line = Piece[];

/** The arguments of `text`. In `like`, `{}` stands for the value. `until` is the text that comes after the value. */
export interface ValuePlace {
  near: string;
  column?: string | undefined;
  like?: string | undefined;
  until?: string | undefined;
}

const LABELLED = /^[^\d:：]{1,40}[:：](\s|$)/u;
/** With no colon before it, running prose is the rest of a sentence and no value. */
const PROSE = /^\p{Ll}+ \p{Ll}+ \p{Ll}+/u;

export function linesOf({ nodes, front }: Screen): Line[] {
  const lines = screenLines(nodes).map((line) => {
    let cell = 0;
    return line.map((node, at): Piece => {
      if (at > 0 && node.join === 'cell') cell++;
      const text = [node.name, node.value].filter(Boolean).join(': ').replace(/\s+/g, ' ').trim();
      const kind = isControl(node) ? 'control' : node.role === 'heading' ? 'heading' : 'text';
      return { text, cell, kind, isButton: node.role === 'button', x: node.bounds?.x };
    });
  });
  const isNative = front && /^(alert|confirm|prompt)$/.test(front.kind);
  return isNative ? [[{ text: `${front.kind}: ${front.text}`, cell: 0, kind: 'text' }], ...lines] : lines;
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

/** What stands beside or under a label. Where its value is missing, the next label does, which is no value. */
function valueAfter(lines: Line[], row: number, at: number): string | undefined {
  const line = lines[row] ?? [];
  const [label, beside] = [line[at], line[at + 1]];
  if (beside) return /[:：]$/.test(beside.text) ? undefined : beside.text;
  const [under = [], [further] = []] = [lines[row + 1], lines[row + 2]];
  const [piece] = under;
  if (!label || !piece || label.cell > 0 || piece.isButton || LABELLED.test(piece.text)) return undefined;
  const isRow = widthOf(under) > 1 && !under.slice(1).every(({ isButton }) => isButton);
  // In a list of terms, the terms stand in one line and their values are indented.
  const isTerm =
    label.x !== undefined && piece.x === label.x && further?.kind === 'text' && (further.x ?? 0) > label.x + 8;
  return isRow || isTerm || (piece.kind === 'heading' && !/\d/.test(piece.text)) ? undefined : piece.text;
}

/** What follows each label: the next piece if the label is a whole one, or else the rest of its own. */
function following(lines: Line[], { near, column }: ValuePlace): (string | undefined)[] {
  const whole = lines.flatMap((line, row) => line.flatMap((piece, at) => (isLabel(piece, near) ? { row, at } : [])));
  if (column) return whole.map(({ row }) => inColumn(lines, row, column));
  if (whole.length > 0) return whole.map(({ row, at }) => valueAfter(lines, row, at));
  const label = wholly(bare(near), 'gi');
  const found = lines.flat().flatMap(({ text }) =>
    [...text.matchAll(label)].map(({ index, 0: met }) => ({
      lead:
        text
          .slice(0, index)
          .split(/[.!?]\s/)
          .at(-1) ?? '',
      rest: text.slice(index + met.length),
    })),
  );
  const marked = found.filter(({ rest }) => /^\s*[:：]/.test(rest));
  const isValue = (rest: string) => !PROSE.test(rest.trim()) && !denies(rest.split(/[.!?]\s/, 1).join());
  return (marked.length > 0 ? marked : found.filter(({ rest }) => isValue(rest)))
    .filter(({ lead }) => !denies(lead))
    .map(({ rest }) => rest.replace(/^[\s:：]+/, ''));
}

/** Every value that a place may mean. Only a single one may be used. */
export function readValues(lines: Line[], place: ValuePlace): string[] {
  const spaced = (text: string) => escapeRegExp(text).replace(/\s+/g, String.raw`\s+`);
  const [before = '', after = ''] = (place.like ?? '').split('{}').map(spaced);
  const shape = new RegExp(`^${before}(.+?)${after}${after ? String.raw`(?:\s|$)` : '$'}`, 'su');
  const texts = following(lines, place).filter((text) => fold(bare(text ?? '')) !== fold(bare(place.until ?? '')));
  return [...new Set(texts.flatMap((text) => shape.exec(text ?? '')?.[1]?.trim() || []))];
}
