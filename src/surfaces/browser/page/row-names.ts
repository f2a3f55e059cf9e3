import { shorten } from '../../../util/text.ts';
import { hasWords, isRendered, squeeze, textPieces } from './dom.ts';
import { boxOf, centreOf, isVisibleSize } from './geometry.ts';
import type { Item } from './item.ts';
import { givenName } from './names.ts';
import { itemOf } from './roles.ts';

const MAX_PART = 40;
const MAX_ROW_INPUTS = 12;
const TICKABLE = 'input:is([type=checkbox], [type=radio]), [role=checkbox], [role=radio], [role=switch]';

/** A row is not named by its buttons, nor by what only a screen reader gets. */
function isRowText(element: Element): boolean {
  if (!isRendered(element) || element.matches('button, [role=button]')) return false;
  const box = boxOf(element);
  return isVisibleSize(box) || box.right === box.left || box.bottom === box.top;
}

/** The heading that stands over a cell. Undefined if its table has no headings, or it is one itself. */
export function columnHeading(cell: Element): string | undefined {
  const table = cell.closest('table, [role=table], [role=grid], [role=treegrid]');
  const isPlain = table instanceof HTMLTableElement;
  const head = isPlain
    ? ([...(table.tHead?.rows ?? [])].findLast((row) => !row.querySelector('select, input:not([type=checkbox])')) ??
      table.rows[0])
    : table?.querySelector('[role=columnheader]')?.closest('[role=row]');
  if (!head || head.contains(cell) || cell.closest('tfoot')) return undefined;
  // The corner of a grid of choices is often a plain, empty cell.
  const isData = (one: Element) => one.localName === 'td' && (one.textContent?.trim() || one.querySelector('input'));
  if (isPlain && !table.tHead && (!head.querySelector('th') || [...head.children].some(isData))) return undefined;
  const { x } = centreOf(boxOf(cell));
  const over = [...head.children].find((one) => boxOf(one).left <= x && x < boxOf(one).right);
  return shorten((over && textPieces(over, 3, isRowText).find(hasWords)) ?? '', MAX_PART);
}

/** The first words of the row or list item that a control is in. */
function rowText({ element, cell }: Item): string {
  const item = itemOf(element);
  // What holds a whole grid of boxes is no row.
  const isRow = item && (item.localName === 'tr' || item.querySelectorAll('input').length <= MAX_ROW_INPUTS);
  const wordsIn = (counts: (one: Element) => boolean) => (isRow ? textPieces(item, 4, counts).find(hasWords) : '');
  return shorten(wordsIn((one) => one !== cell && isRowText(one)) || wordsIn(isRowText) || '', MAX_PART);
}

/** A name by row and column, for a control that has none. */
export const rowName = (control: Item): string =>
  squeeze(`${rowText(control)} ${(control.cell && columnHeading(control.cell)) ?? ''}`);

/** Whether a box or a radio stands in a table's cell without words, so that the text beside it is another column's. */
export function isNamedByTable({ row, cell }: Item): boolean {
  if (!row || !cell || textPieces(cell, 1, isRowText).length > 0) return false;
  const [count, width] = [row.querySelectorAll(TICKABLE).length, row.childElementCount];
  return columnHeading(cell) !== undefined || (count === 1 && width > 2) || count > width / 2;
}

/** Adds the row to the name of a box or a radio that every row has, such as "Select" or "Read". */
export function withRow(control: Item): string {
  const { row, cell, node } = control;
  if (!row || !cell || cell.closest('thead, tfoot') || cell.matches('[role=columnheader]')) return node.name;
  const hasTwin = (other: Element | null) =>
    [...(other?.querySelectorAll(TICKABLE) ?? [])].some((box) => givenName(box).name === node.name);
  const isShown = textPieces(cell, 1, isRowText).length > 0;
  const isColumns = (node.role === 'radio' || !isShown) && columnHeading(cell) !== undefined;
  if (!isColumns && !hasTwin(row.previousElementSibling) && !hasTwin(row.nextElementSibling)) return node.name;
  const texts = textPieces(row, 6, (one) => one !== cell && isRowText(one)).filter(hasWords);
  const [first] = texts;
  const isSaid = (text: string) => (text === first || text.length > 3) && node.name.includes(text);
  if (!first || texts.some(isSaid)) return node.name;
  return node.role === 'radio'
    ? `${shorten(first, MAX_PART)} ${node.name}`
    : `${node.name} (${shorten(first, MAX_PART)})`;
}
