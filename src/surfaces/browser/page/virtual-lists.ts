import { nextFrame, pageScroller, renderedText, squeeze } from './dom.ts';
import { latest } from './look.ts';

/** A list is virtual if its rows fill little of the height that it scrolls through. */
function isVirtual(scroller: Element): boolean {
  const rows = latest.items.filter((item) => !item.isArea && scroller.contains(item.element));
  const top = rows.reduce((least, { box }) => Math.min(least, box.top), Number.POSITIVE_INFINITY);
  const bottom = rows.reduce((most, { box }) => Math.max(most, box.bottom), Number.NEGATIVE_INFINITY);
  return (
    rows.length > 3 && scroller.scrollHeight > (bottom - top) * 2 && scroller.scrollHeight > scroller.clientHeight * 2
  );
}

function virtualLists(): Element[] {
  const panes = latest.items.filter((item) => item.node.states?.includes('scrollable')).map((item) => item.element);
  return [...panes, pageScroller()].filter(isVirtual);
}

/** Call after a whole look. */
export const hasVirtualList = (): boolean => virtualLists().length > 0;

/** Pages through the lists that hold only the rows in view, and stops where `text` shows. Call after a whole look. */
export async function searchVirtualLists(text: string, limitMs: number): Promise<boolean> {
  const deadline = performance.now() + limitMs;
  const wanted = squeeze(text).toLowerCase();
  for (const scroller of virtualLists()) {
    const start = scroller.scrollTop;
    for (
      let top = 0;
      top < scroller.scrollHeight && performance.now() < deadline;
      top += scroller.clientHeight * 0.95
    ) {
      scroller.scrollTo({ top, behavior: 'instant' });
      await nextFrame();
      if (squeeze(renderedText(scroller)).toLowerCase().includes(wanted)) return true;
    }
    scroller.scrollTo({ top: start, behavior: 'instant' });
  }
  return false;
}
