import { isSearch } from '../../core/is-search.ts';
import { wholly } from '../../core/page-text.ts';
import { type Control, isControl, type Screen, type ScreenNode, screenLines } from '../../core/screen.ts';
import { cellCount, TABLE_CELLS } from '../../extensions/common/page/wording.ts';
import { fold } from '../../util/text.ts';

const LINES_ABOVE = 8;
/** Marks that join two parts of one name or address: Lee-Smith, O'Lee, ann.lee, ann_lee@. */
const JOINED_BEFORE = /[\p{L}\p{N}][-.'’_@+/]$/u;
const JOINED_AFTER = /^[-.'’_@+/][\p{L}\p{N}]/u;
const WORD_BEFORE = /(^|\s)[\p{L}\p{N}]+\.? $/u;
const WORD_AFTER = /^ [\p{L}\p{N}]+\.?([\s,]|$)/u;

/** The lines that may say which record a control belongs to: its own, and then those above it, nearest first. */
export function linesAround(control: Control, { nodes }: Screen): ScreenNode[][] {
  const lines = screenLines(nodes);
  const at = lines.findIndex((line) => line.includes(control));
  const above = lines.slice(Math.max(0, at - LINES_ABOVE), Math.max(0, at)).reverse();
  const end = above.findIndex((line) =>
    line.some(
      (node) => (node.editable && isSearch(node)) || (node.role === control.role && node.name === control.name),
    ),
  );
  return [lines[at] ?? [], ...(end < 0 ? above : above.slice(0, end))];
}

/** Whether a control is one of a record's among other records: in a table's row, or beside its likes. */
export function isInRecord(control: Control, screen: Screen): boolean {
  const lines = screenLines(screen.nodes);
  const at = lines.findIndex((line) => line.includes(control));
  const cells = cellCount(lines[at]);
  const hasText = lines[at]?.some((node) => !isControl(node) && node.name);
  const isRow = cells >= TABLE_CELLS && hasText && [at - 1, at + 1].some((other) => cellCount(lines[other]) === cells);
  const likes = screen.nodes.filter(({ role, name }) => role === control.role && name === control.name);
  return isRow || (likes.length > 1 && !control.submits) || likes.length > 2;
}

/** Whether a text holds a value as a whole one. With `isStrict`, not even a word may stand right beside it. */
export function holdsValue(text: string, value: string, isStrict: boolean): boolean {
  return [...text.matchAll(wholly(value, 'gi'))].some(({ index, 0: found }) => {
    const [before, after] = [text.slice(0, index), text.slice(index + found.length)];
    if (JOINED_BEFORE.test(before) || JOINED_AFTER.test(after)) return false;
    return !isStrict || !(WORD_BEFORE.test(before) || WORD_AFTER.test(after));
  });
}

/** It has the words of `query`, if only as parts of its own, which is all that a search wants. */
export const hasWords = (text: string, query: string): boolean =>
  fold(query)
    .split(' ')
    .every((word) => fold(text).includes(word));

/** A page may also have a sentence, such as "Results for Ann Lee". A name is in capitals throughout. */
const isName = (text: string): boolean => !/(^|\s)\p{Ll}|[?:]/u.test(text);

/**
 * The text that shows a control to be another record's than the one searched for: it has the words of `query`, as a
 * search wants, but is not that value.
 */
export function lookAlikeAt(control: Control, screen: Screen, query: string, isStrict: boolean): string | undefined {
  for (const [distance, line] of linesAround(control, screen).entries()) {
    const hits = line.filter((node) => !node.editable && hasWords(node.name, query));
    const isIt = (node: ScreenNode) =>
      holdsValue(node.name, query, isStrict && (distance === 0 || isName(node.name)) && node !== control);
    if (hits.length > 0) return hits.some(isIt) ? undefined : hits[0]?.name;
  }
  return undefined;
}

/** The same for a search that leads straight to its only hit, whose page names it in a heading or in its title. */
export function lookAlikePage({ title, nodes }: Screen, query: string): string | undefined {
  const names = [...nodes.flatMap(({ role, name }) => (role === 'heading' ? name : [])), title];
  const hits = names.filter((name) => hasWords(name, query));
  return hits.some((name) => holdsValue(name, query, isName(name))) ? undefined : hits[0];
}
