import type { RunEvent } from '../../core/events.ts';
import { wholly, withoutAddresses } from '../../core/page-text.ts';
import {
  bare,
  type Line,
  linesOf,
  type Piece,
  readValues,
  type ValuePlace,
  widthOf,
} from '../../extensions/common/page/read-values.ts';
import { fold, isFigure } from '../../util/text.ts';
import { parseScreen } from '../page/parse-screen.ts';
import { screenOf } from './recorded-steps.ts';

const LABEL_WORDS = 6;
const MAX_LABEL = 80;
const STEM = 4;

/** What the agent saw, and where in the journal. */
export interface Sight {
  index: number;
  lines: Line[];
}

export interface Trace {
  value: string;
  place: ValuePlace;
  /** The page sets its label off as one, by a colon or a cell. */
  isSure: boolean;
  /** The index of the sight that has it. */
  index: number;
}

export function sightsOf(events: readonly RunEvent[]): Sight[] {
  return events.flatMap((event, index) => {
    if (event.type === 'observed') return { index, lines: linesOf(screenOf(event)) };
    const isReading = event.type === 'called' && event.ok && event.call.startsWith('read(');
    return isReading ? { index, lines: linesOf(parseScreen(withoutAddresses(event.text))).slice(1) } : [];
  });
}

export const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

export const stemsOf = (text: string): string[] =>
  wordsOf(text).flatMap((word) => (word.length >= STEM || /\P{ASCII}/u.test(word) ? word.slice(0, STEM) : []));

/** The places that might lead to the value in a piece, the surest first. `isSure` is false for one that only leads it. */
function* placesFor(value: string, piece: Piece, row: number, lines: Line[]): Generator<[ValuePlace, isSure: boolean]> {
  const at = piece.text.search(wholly(value));
  const [before, after] = [piece.text.slice(0, at), piece.text.slice(at + value.length)];
  const next = /^\s*\S+/.exec(after)?.[0] ?? '';
  const [, lead = '', sign = ''] = /^(.*?)[\s:：]*([^\p{L}\p{N}\s:：]*\s*)$/su.exec(before) ?? [];
  if (/\d/.test(next)) return;
  const like = sign || next ? `${sign}{}${next}` : undefined;
  if (lead) {
    const words = /(?:^|\s)([^\d.!?]*)$/u.exec(lead)?.[1]?.trim().split(' ') ?? [];
    const near = words.slice(-LABEL_WORDS).join(' ');
    if (/\p{L}/u.test(near)) yield [{ near, like }, /[:：]/.test(before.slice(lead.length))];
    return;
  }
  const line = lines[row] ?? [];
  const isLabel = (one: Piece | undefined): one is Piece =>
    !!one && !isFigure(one.text) && one.text.length <= MAX_LABEL && !fold(one.text).includes(fold(value));
  const rowName = line.find((one) => isLabel(one) && one.cell < piece.cell);
  if (rowName && widthOf(line) > 2) {
    let top = row;
    while ([0, 1].includes(widthOf(line) - widthOf(lines[top - 1] ?? [])) && lines[top - 1]) top--;
    const column = lines[top]?.find(({ cell }) => cell === piece.cell);
    if (top < row && isLabel(column) && !/\d/.test(column.text))
      yield [{ near: rowName.text, column: column.text, like }, true];
  }
  const previous = line[line.indexOf(piece) - 1];
  const label = previous ?? lines[row - 1]?.at(-1);
  // In a table's row, the cell before a value is another value.
  const isData = widthOf(line) > 2 && previous && previous.cell > 0 && previous.cell < piece.cell;
  if (!isLabel(label) || (isData && bare(label.text) === label.text)) return;
  // If the value is missing the next time, the next label moves up into its place.
  const following = previous ? undefined : lines[row + 1]?.[0];
  const until =
    following?.kind === 'text' && isLabel(following) && !/[\d:：.]/.test(following.text) ? following.text : undefined;
  yield [{ near: bare(label.text), like, until }, Boolean(previous) || bare(label.text) !== label.text];
}

/**
 * Where a value can be read afresh, on the latest sight that has it. `subject` is what was asked for: a small number or
 * a word is found in many places, so its label must have to do with that.
 */
export function traceValue(value: string, sights: Sight[], subject: string): Trace | undefined {
  const pattern = wholly(value);
  const asked = new Set(stemsOf(subject));
  const isTelling = /\d/.test(value) && value.length > 2;
  for (const { index, lines } of [...sights].reverse()) {
    const places = lines.flatMap((line, row) =>
      line.filter(({ text }) => pattern.test(text)).flatMap((piece) => [...placesFor(value, piece, row, lines)]),
    );
    const isAsked = ({ near, column = '' }: ValuePlace) => stemsOf(`${near} ${column}`).some((stem) => asked.has(stem));
    const sound = places.filter(([place]) => readValues(lines, place).join('\0') === value);
    const [place, isSure = false] =
      sound.find(([one]) => isAsked(one)) ?? sound.find(([, isSet]) => isTelling || (isSet && value.length > 2)) ?? [];
    if (place) return { value, place, index, isSure };
  }
  return undefined;
}
