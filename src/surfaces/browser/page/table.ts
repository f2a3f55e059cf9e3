import type { Table } from '../../../core/surface.ts';
import { nextFrame, pageScroller, sleep } from './dom.ts';
import { resolve } from './look.ts';
import { scrollerAround } from './scrolling.ts';
import { allTables, findTable } from './table-finder.ts';
import { originOf } from './table-origin.ts';
import { alignPieces, readRows, rowsOf } from './table-rows.ts';
import type { Piece } from './table-text.ts';
import { type DrawnRow, newlyDrawn } from './table-window.ts';

const DRAW_WAITS = 20;
const DRAW_WAIT_MS = 25;

/** Where a reading that ran out of time goes on. */
const resumeAt = new WeakMap<Element, { top: number; drawn: DrawnRow[] }>();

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

async function scrollThrough(holder: Element, scroller: Element, limitMs: number): Promise<Table> {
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
  return { columns, rows: alignPieces(items), partial: resumeAt.has(holder) };
}

/** How well this document's best table fits, for choosing between frames. */
export const weighTable = (text: string | undefined): number => findTable(undefined, text)?.weight ?? 0;

/** All rows of a table or list. `null` means that the control with this key is gone. */
export async function readTable(
  { key, text }: { key?: number; text?: string },
  limitMs: number,
): Promise<Table | undefined | null> {
  const anchor = key === undefined ? undefined : resolve(key);
  if (key !== undefined && !anchor) return null;
  const holder = findTable(anchor, text)?.holder;
  return holder && readHolder(holder, limitMs);
}

/** Every table and list, each from its start. A reading by `readTable` that ran out of time keeps its place. */
export async function readTables(limitMs: number): Promise<{ table: Table; weight: number }[]> {
  const deadline = performance.now() + limitMs;
  const tables = [];
  for (const { holder, weight } of allTables()) {
    const place = resumeAt.get(holder);
    resumeAt.delete(holder);
    tables.push({ table: await readHolder(holder, deadline - performance.now()), weight });
    if (place) resumeAt.set(holder, place);
    else resumeAt.delete(holder);
  }
  return tables;
}

async function readHolder(holder: Element, limitMs: number): Promise<Table> {
  const scroller = virtualScroller(holder);
  const origin = originOf(holder, resumeAt.has(holder));
  if (scroller) return { ...(await scrollThrough(holder, scroller, limitMs)), origin };
  const { columns, items } = readRows(holder, rowsOf(holder));
  return { columns, rows: alignPieces(items.filter((pieces) => pieces.length > 0)), origin };
}
