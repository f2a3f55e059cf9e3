import { shorten } from '../../../util/text.ts';
import { hasWords, squeeze, styleOf, textPieces } from './dom.ts';
import { type Box, boxOf, centreOf, isVisibleSize } from './geometry.ts';
import type { Item } from './item.ts';
import { givenName } from './names.ts';
import { itemOf } from './roles.ts';

const MAX_PART = 40;
const MAX_ROW_INPUTS = 12;
const TICKABLE = 'input:is([type=checkbox], [type=radio]), [role=checkbox], [role=radio], [role=switch]';

/** A row is not named by its buttons, nor by what only a screen reader gets. */
function isRowText(element: Element): boolean {
  const { display, position } = styleOf(element);
  if (display === 'none' || element.localName === 'button' || element.role === 'button') return false;
  if (position !== 'absolute') return true;
  return isVisibleSize(boxOf(element));
}

interface Heading {
  box: Box;
  text?: string;
}

/** Each table's row of headings. Looking for it again for every row would slow a look down. */
let heads = new WeakMap<Element, { row: Element; headings: Map<Element, Heading> } | undefined>();

export function forgetHeadings(): void {
  heads = new WeakMap();
}

function headRowOf(table: Element): Element | undefined {
  if (!(table instanceof HTMLTableElement))
    return table.querySelector('[role=columnheader]')?.closest('[role=row]') ?? undefined;
  const isFilter = (row: Element) => row.querySelector('select, input:not([type=checkbox])');
  if (table.tHead) return [...table.tHead.rows].findLast((row) => !isFilter(row)) ?? table.tHead.rows[0];
  // The corner of a grid of choices is often a plain, empty cell.
  const isData = (one: Element) => one.localName === 'td' && (one.textContent?.trim() || one.querySelector('input'));
  const first = table.rows[0];
  return first?.querySelector('th') && ![...first.children].some(isData) ? first : undefined;
}

function headOver(cell: Element) {
  const table = cell.closest('table, [role=table], [role=grid], [role=treegrid]');
  if (table && !heads.has(table)) {
    const row = headRowOf(table);
    heads.set(table, row && { row, headings: new Map([...row.children].map((one) => [one, { box: boxOf(one) }])) });
  }
  const head = table && heads.get(table);
  return head && !head.row.contains(cell) && !cell.closest('tfoot') ? head : undefined;
}

/** The heading that stands over a cell. Undefined if its table has no headings, or it is one itself. */
function columnHeading(cell: Element): string | undefined {
  const head = headOver(cell);
  if (!head) return undefined;
  const { x } = centreOf(boxOf(cell));
  for (const [element, heading] of head.headings) {
    if (x < heading.box.left || x >= heading.box.right) continue;
    heading.text ??= shorten(textPieces(element, 3, isRowText).find(hasWords) ?? '', MAX_PART);
    return heading.text;
  }
  return '';
}

/** Most rows start with words, so the rest of one is seldom read. */
function firstWords(item: Element, counts: (one: Element) => boolean): string | undefined {
  const [first] = textPieces(item, 1, counts);
  return !first || hasWords(first) ? first : textPieces(item, 4, counts).find(hasWords);
}

/** The first words of the row or list item that a control is in. */
function rowText({ element, cell }: Item): string {
  const item = itemOf(element);
  // What holds a whole grid of boxes is no row.
  const isRow = item && (item.localName === 'tr' || item.querySelectorAll('input').length <= MAX_ROW_INPUTS);
  const wordsIn = (counts: (one: Element) => boolean) => (isRow ? firstWords(item, counts) : '');
  return shorten(wordsIn((one) => one !== cell && isRowText(one)) || wordsIn(isRowText) || '', MAX_PART);
}

/** A name by row and column, for a control that has none. */
export const rowName = (control: Item): string =>
  squeeze(`${rowText(control)} ${(control.cell && columnHeading(control.cell)) ?? ''}`);

/** Whether a box or a radio stands in a table's cell without words, so that the text beside it is another column's. */
export function isNamedByTable({ row, cell }: Item): boolean {
  if (!row || !cell || textPieces(cell, 1, isRowText).length > 0) return false;
  const [count, width] = [row.querySelectorAll(TICKABLE).length, row.childElementCount];
  return headOver(cell) !== undefined || (count === 1 && width > 2) || count > width / 2;
}

/** Adds the row to the name of a box or a radio that every row has, such as "Select" or "Read". */
export function withRow(control: Item): string {
  const { row, cell, node } = control;
  if (!row || !cell || cell.closest('thead, tfoot') || cell.matches('[role=columnheader]')) return node.name;
  const hasTwin = (other: Element | null) =>
    [...(other?.querySelectorAll(TICKABLE) ?? [])].some((box) => givenName(box).name === node.name);
  const isShown = textPieces(cell, 1, isRowText).length > 0;
  const isColumns = (node.role === 'radio' || !isShown) && headOver(cell) !== undefined;
  if (!isColumns && !hasTwin(row.previousElementSibling) && !hasTwin(row.nextElementSibling)) return node.name;
  const first = firstWords(row, (one) => one !== cell && isRowText(one));
  if (!first || node.name.includes(first)) return node.name;
  const isSaid = (text: string) => text.length > 3 && node.name.includes(text);
  if (textPieces(row, 3, (one) => one !== cell && isRowText(one)).some(isSaid)) return node.name;
  const text = shorten(first, MAX_PART);
  if (node.role === 'radio') return `${text} ${node.name}`;
  // A long label that nobody sees is an instruction for screen readers.
  return isShown || node.name.length <= MAX_PART ? `${node.name} (${text})` : text;
}
