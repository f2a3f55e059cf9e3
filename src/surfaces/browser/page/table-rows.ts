import type { Table } from '../../../core/surface.ts';
import { textPieces } from './dom.ts';
import { hasOnlyControls, hasTickBox, kindOf, type Piece, piecesOf, shownChildren, textOf } from './table-text.ts';

const TABLE = 'table:not([role=presentation], [role=none]), [role=table], [role=grid], [role=treegrid]';
const LIST = 'ul, ol, [role=list], [role=listbox], [role=feed]';
const CELL = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const MIN_CARDS = 3;
const MAX_SPAN = 100;
const MAX_HEADER_ROWS = 5;

export const isTable = (element: Element): boolean => element.matches(TABLE);

const topmost = (root: Element, selector: string): Element[] =>
  shownChildren(root).flatMap((child) =>
    child.matches(selector) ? [child] : child.matches(`${TABLE}, tfoot`) ? [] : topmost(child, selector),
  );

function groups(elements: Element[], keyOf: (element: Element) => string): Element[][] {
  const byKey = new Map<string, Element[]>();
  for (const element of elements) {
    const key = keyOf(element);
    if (!byKey.get(key)?.push(element)) byKey.set(key, [element]);
  }
  return [...byKey.values()];
}

/** One cell across the table, with nothing but buttons or a pager. */
const isToolbar = ({ childElementCount, firstElementChild: cell }: Element): boolean =>
  childElementCount === 1 &&
  cell !== null &&
  spanOf(cell, 'colspan') > 1 &&
  cell.querySelector('a, button, input') !== null &&
  hasOnlyControls(cell, (text) => /\p{L}/u.test(text));

/** A table's rows, a list's items, or the children of an element that are mostly of one kind, or else of `kind`. */
export function rowsOf(holder: Element, kind?: string): Element[] {
  if (isTable(holder)) return topmost(holder, 'tr, [role=row]').filter((row) => !isToolbar(row));
  if (holder.matches('select, svg, thead, tbody, tr, p, [role=row], [role=rowgroup]')) return [];
  const children = shownChildren(holder);
  if (holder.matches(LIST)) {
    const items = topmost(holder, 'li, [role=listitem], [role=option], [role=article], article');
    return items.length > 0 ? items : children;
  }
  const mostly = (keyOf: (child: Element) => string) =>
    groups(children, keyOf).find((alike) => alike.length >= Math.max(MIN_CARDS, children.length * 0.6));
  return mostly(kindOf) ?? mostly((child) => child.localName) ?? children.filter((child) => kindOf(child) === kind);
}

const isHeader = (row: Element, cells: Element[]): boolean =>
  row.parentElement?.localName === 'thead' ||
  (cells.some((cell) => cell.matches('th, [role=columnheader]')) &&
    cells.every((cell) => cell.matches('th:not([scope=row]), [role=columnheader]') || !textOf(cell)));

/** A heading that only a screen reader is told still names its column. */
const headingOf = (cell: Element): string => textOf(cell) || textPieces(cell, 3).join(' ');

function spanOf(cell: Element, name: 'colspan' | 'rowspan'): number {
  return Math.min(Number(cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`)) || 1, MAX_SPAN);
}

/** A cell that spans rows is repeated in each. One that spans columns fills only its first, but for a heading. */
function readGrid(rows: Element[]): Table & { elements: Element[] } {
  const grid = rows.map((): string[] => []);
  const headers = new Set<string[]>();
  // A tick box that is a whole heading selects all rows, so those below it select one, and are no data.
  const selecting = new Set<number>();
  const notices = new Set<string[]>();
  for (const [top, row] of rows.entries()) {
    const line = grid[top] ?? [];
    const cells = topmost(row, CELL);
    if (isHeader(row, cells)) headers.add(line);
    let left = 0;
    for (const cell of cells) {
      while (line[left] !== undefined) left++;
      const text = headers.has(line) ? headingOf(cell) : textOf(cell);
      if (headers.has(line) && hasTickBox(cell) && /^(true|false)$/.test(text)) selecting.add(left);
      if (cells.length === 1 && spanOf(cell, 'colspan') > 1) notices.add(line);
      for (const covered of grid.slice(top, top + spanOf(cell, 'rowspan'))) {
        for (let at = 0; at < spanOf(cell, 'colspan'); at++)
          covered[left + at] = at === 0 || headers.has(line) ? text : '';
      }
    }
  }
  const firstBody = grid.findIndex((line) => !headers.has(line));
  const heads = firstBody < 0 ? grid : grid.slice(0, firstBody);
  // A heading across the whole table is its title, not a part of each column's name.
  const naming = heads.filter((line, at) => at === heads.length - 1 || new Set(line).size > 1);
  const columns = Array.from(naming.at(-1) ?? [], (_, at) =>
    [...new Set(naming.map((line) => line[at]))].filter(Boolean).join(' '),
  );
  const lines = grid.filter((line) => !headers.has(line));
  // One cell across a table that has nothing else says that it is empty, or loading.
  const body = lines.length === 1 && columns.length > 1 ? lines.filter((line) => !notices.has(line)) : lines;
  const elements = rows.filter((_, at) => !headers.has(grid[at] ?? []));
  const data = (line: string[]) => Array.from(line, (text = '') => text).filter((_, at) => !selecting.has(at));
  return { columns: data(columns), elements, rows: body.map(data) };
}

export const headingsOf = (table: Element): string[] => readGrid(rowsOf(table).slice(0, MAX_HEADER_ROWS)).columns;

/**
 * Items that lack a part, such as a badge, still have their other parts in the same columns as the rest, and as those
 * of earlier pages, whose parts are `known`. There are no `parts` if the items go by position.
 */
export function alignPieces(items: Piece[][], known: string[] = []): { rows: string[][]; parts: string[] } {
  const keyed = items.map((pieces) => {
    const counts = new Map<string, number>();
    const keyOf = (kind: string) => `${kind} ${counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind)}`;
    return new Map(pieces.map(({ kind, text }) => [keyOf(kind), text]));
  });
  const keys = [...new Set([...known, ...keyed.flatMap((item) => [...item.keys()])])];
  const lengths = new Set(items.map((pieces) => pieces.length));
  const widest = Math.max(known.length, ...lengths);
  const isAlike = lengths.size === 1 && lengths.has(widest) && keys.length > widest;
  if (isAlike || keys.length > 2 * widest) return { rows: keyed.map((item) => [...item.values()]), parts: known };
  return { rows: keyed.map((item) => keys.map((key) => item.get(key) ?? '')), parts: keys };
}

/** The rows that are in the document now, as pieces. A table's cells are pieces that need no aligning. */
export function readRows(
  holder: Element,
  rows: Element[],
): { columns: string[]; items: Piece[][]; elements: Element[] } {
  if (!isTable(holder)) return { columns: [], elements: rows, items: rows.map((row) => piecesOf(row, true)) };
  const { columns, elements, rows: lines } = readGrid(rows);
  return { columns, elements, items: lines.map((line) => line.map((text) => ({ text, kind: '' }))) };
}
