import type { Widget } from '../backend.ts';
import type { Desktop } from '../desktop.ts';
import { descendants, type Listed } from '../see/list-widgets.ts';
import { MAX_NOTCHES, MAX_TURNS, scrollAt, wheelPoint } from './scroll.ts';

const FIRST_NOTCHES = 6;

/** Scrolls until a widget of the `whole` tree is in view, and gives it as it is then. */
export async function reveal(desktop: Desktop, whole: Widget, key: string): Promise<Listed | undefined> {
  const order = new Map(descendants(whole).map((widget, index) => [widget.key, index]));
  const holders = descendants(whole).filter((widget) => descendants(widget).some((inner) => inner.key === key));
  const shown = (wanted: string) => desktop.snapshot.listed.find(({ widget }) => widget.key === wanted);
  const area = holders.findLast((holder) => shown(holder.key)?.kind === 'scroller');
  const inside = new Set(area && descendants(area).map((widget) => widget.key));
  /** How far down the area is, by the place in the tree of what shows at its middle. */
  const position = () => {
    const places = desktop.snapshot.listed.filter(
      ({ widget }) => inside.has(widget.key) && !widget.role.endsWith('header'),
    );
    return order.get(places[places.length >> 1]?.widget.key ?? '') ?? 0;
  };

  let perNotch = 0;
  for (let turn = 0; turn < MAX_TURNS && area && !shown(key); turn++) {
    const box = shown(area.key)?.box;
    if (!box) break;
    const from = position();
    const distance = (order.get(key) ?? 0) - from;
    const notches = perNotch > 0 ? Math.min(MAX_NOTCHES, Math.ceil(Math.abs(distance) / perNotch)) : FIRST_NOTCHES;
    await scrollAt(desktop, wheelPoint(desktop, box), distance < 0 ? 'up' : 'down', Math.max(1, notches));
    perNotch = Math.abs(position() - from) / notches;
  }
  return shown(key);
}
