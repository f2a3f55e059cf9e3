import type { Paging, Table, TableQuery, TableShape } from '../../../core/surface.ts';
import { encloses, nextFrame, pageScroller, sleep } from './dom.ts';
import { latest, look, resolve } from './look.ts';
import { scrollerAround } from './scrolling.ts';
import { allTables, findLike, findTable, shapeOf } from './table-finder.ts';
import { originOf } from './table-origin.ts';
import { findPager } from './table-pager.ts';
import { alignPieces, isTable, readRows, rowsOf } from './table-rows.ts';
import type { Piece } from './table-text.ts';
import { type DrawnRow, newlyDrawn } from './table-window.ts';

const DRAW_WAITS = 20;
const DRAW_WAIT_MS = 25;

/** Where a reading that ran out of time goes on. */
const resumeAt = new WeakMap<Element, { top: number; drawn: DrawnRow[] }>();

type Items = { columns: string[]; items: Piece[][] };

const boxOf = (element: Element | undefined) => element?.getBoundingClientRect() ?? new DOMRect();

/** From top to bottom, as a virtual list reuses its elements in any order, and without its blank spacers. */
const drawnRows = (holder: Element): Element[] =>
  rowsOf(holder)
    .filter((row) => row.textContent?.trim() || row.shadowRoot)
    .map((row) => ({ row, top: row.closest('thead') ? Number.MIN_SAFE_INTEGER : boxOf(row).top }))
    .sort((a, b) => a.top - b.top)
    .map(({ row }) => row);

/** What to scroll through, if the rows leave much of their room empty, as those of a virtual list do. */
function virtualScroller(holder: Element): Element | undefined {
  const rows = drawnRows(holder);
  const last = rows.at(-1);
  const scroller = last && scrollerAround(last, 'y');
  if (!scroller) return undefined;
  const filled = rows.reduce((sum, row) => sum + boxOf(row).height, 0);
  const wrapper = holder.parentElement?.childElementCount === 1 ? holder.parentElement : holder;
  const room =
    scroller === pageScroller() ? Math.max(boxOf(holder).height, boxOf(wrapper).height) : scroller.scrollHeight;
  return room > filled * 1.3 ? scroller : undefined;
}

/** Waits while a part of the view that the list spans has no rows yet. */
async function untilDrawn(holder: Element, scroller: Element, before: string): Promise<void> {
  await nextFrame();
  const view = scroller === pageScroller() ? new DOMRect(0, 0, innerWidth, innerHeight) : boxOf(scroller);
  for (let wait = 0; wait < DRAW_WAITS && holder.textContent === before; wait++) {
    const { top, bottom } = boxOf(drawnRows(holder).at(-1));
    const isCovered = top < view.bottom && bottom >= view.bottom;
    if (isCovered || (top >= view.bottom && scroller.scrollTop > 0)) return;
    await sleep(DRAW_WAIT_MS);
  }
}

async function scrollThrough(holder: Element, scroller: Element, limitMs: number): Promise<Items> {
  const deadline = performance.now() + limitMs;
  const start = scroller.scrollTop;
  const step = Math.max(20, scroller.clientHeight * 0.9);
  const items: Piece[][] = [];
  let columns: string[] = [];
  let { top, drawn } = resumeAt.get(holder) ?? { top: 0, drawn: [] };
  resumeAt.delete(holder);
  for (let atEnd = false; !atEnd; top += step) {
    if (performance.now() > deadline) {
      resumeAt.set(holder, { top, drawn });
      break;
    }
    const before = scroller.scrollTop === top ? '' : holder.textContent;
    scroller.scrollTo({ top, behavior: 'instant' });
    await untilDrawn(holder, scroller, before ?? '');
    const seen = readRows(holder, drawnRows(holder));
    if (seen.columns.length > 0) columns = seen.columns;
    const now = seen.items.map((pieces, at): DrawnRow => {
      const element = seen.elements[at] ?? holder;
      const box = boxOf(element);
      const text = JSON.stringify(pieces.map((piece) => piece.text));
      return { pieces, text, element, box, top: box.top + scroller.scrollTop };
    });
    for (const { pieces } of newlyDrawn(drawn, now, step)) items.push(pieces);
    if (now.length > 0) drawn = now;
    atEnd = top + scroller.clientHeight >= scroller.scrollHeight;
  }
  scroller.scrollTo({ top: start, behavior: 'instant' });
  await nextFrame();
  return { columns, items };
}

/** How well this document's best table fits, for choosing between frames. */
export const weighTable = ({ text, like }: TableQuery): number =>
  like ? Number(findLike(like) !== undefined) : (findTable(undefined, text)?.weight ?? 0);

/** Its `id` is the control's key. */
function pagingOf(holder: Element, { next: wanted, like }: TableQuery): Paging {
  const { next, more, seemsLast } = findPager(
    holder,
    rowsOf(holder, like?.row),
    typeof wanted === 'string' ? wanted : undefined,
  );
  if (!wanted) return { more: more ?? next !== undefined };
  if (!next || more === false) return { more };
  const { nodes } = look({ whole: true, keyed: true });
  const id = nodes.find(({ key }, at) => key && encloses(next, latest.items[at]?.element ?? document.body))?.key;
  return { id, more: id === undefined || more, seemsLast };
}

/** All rows of a table or list. `null` means that the control with this key is gone. */
export async function readTable(
  { key, ...which }: TableQuery & { key?: number },
  limitMs: number,
): Promise<Table | undefined | null> {
  const anchor = key === undefined ? undefined : resolve(key);
  if (key !== undefined && !anchor) return null;
  const holder = which.like ? findLike(which.like) : findTable(anchor, which.text)?.holder;
  if (!holder) return undefined;
  const { table, parts } = await readHolder(holder, limitMs, which.like);
  const shape = which.like ?? shapeOf(holder);
  return { ...table, shape: isTable(holder) ? shape : { ...shape, columns: parts }, paging: pagingOf(holder, which) };
}

/** Every table and list, each from its start. A reading by `readTable` that ran out of time keeps its place. */
export async function readTables(limitMs: number): Promise<{ table: Table; weight: number }[]> {
  const deadline = performance.now() + limitMs;
  const tables = [];
  for (const { holder, weight } of allTables()) {
    const place = resumeAt.get(holder);
    resumeAt.delete(holder);
    tables.push({ table: (await readHolder(holder, deadline - performance.now())).table, weight });
    if (place) resumeAt.set(holder, place);
    else resumeAt.delete(holder);
  }
  return tables;
}

async function readHolder(holder: Element, limitMs: number, like?: TableShape) {
  const scroller = virtualScroller(holder);
  const origin = originOf(holder, resumeAt.has(holder));
  const { columns, items } = scroller
    ? await scrollThrough(holder, scroller, limitMs)
    : readRows(holder, rowsOf(holder, like?.row));
  const { rows, parts } = alignPieces(
    items.filter((pieces) => pieces.length > 0),
    isTable(holder) ? [] : like?.columns,
  );
  const table: Table = { columns, rows, origin, ...(resumeAt.has(holder) && { partial: true }) };
  return { table, parts };
}
