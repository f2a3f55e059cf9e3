import { encloses, nextFrame, pageScroller, renderedText, squeeze } from './dom.ts';
import type { Item } from './item.ts';

/** A list is virtual if its rows fill little of the height that it scrolls through. */
function isVirtual(scroller: Element, items: Item[]): boolean {
  if (scroller.scrollHeight <= scroller.clientHeight * 2) return false;
  const rows = items.filter((item) => !item.isArea && encloses(scroller, item.element));
  const top = rows.reduce((least, { box }) => Math.min(least, box.top), Number.POSITIVE_INFINITY);
  const bottom = rows.reduce((most, { box }) => Math.max(most, box.bottom), Number.NEGATIVE_INFINITY);
  return rows.length > 3 && scroller.scrollHeight > (bottom - top) * 2;
}

/** The scrollers that hold only the rows in view, given the items of a whole page. */
export function virtualLists(items: Item[]): Element[] {
  const panes = items.filter((item) => item.node.states?.includes('scrollable')).map((item) => item.element);
  return [...new Set([...panes, pageScroller()])].filter((scroller) => isVirtual(scroller, items));
}

/** Pages through such lists, and stops where `text` shows. If time runs out, `reached` is the share of the list seen. */
export async function searchVirtualLists(
  items: Item[],
  text: string,
  limitMs: number,
): Promise<{ isFound: boolean; reached?: number | undefined }> {
  const deadline = performance.now() + limitMs;
  const wanted = squeeze(text).toLowerCase();
  for (const scroller of virtualLists(items)) {
    const start = scroller.scrollTop;
    let top = 0;
    for (; top < scroller.scrollHeight && performance.now() < deadline; top += scroller.clientHeight * 0.95) {
      scroller.scrollTo({ top, behavior: 'instant' });
      await nextFrame();
      if (squeeze(renderedText(scroller)).toLowerCase().includes(wanted)) return { isFound: true };
    }
    const reached = top / scroller.scrollHeight;
    scroller.scrollTo({ top: start, behavior: 'instant' });
    if (reached < 1) return { isFound: false, reached };
  }
  return { isFound: false };
}
