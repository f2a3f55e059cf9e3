import type { Protocol } from 'devtools-protocol';
import type { PageControl } from '../browser-state.ts';
import { ignore } from '../cdp/connection.ts';
import type { Point } from '../page/geometry.ts';
import { aimAt, mouse } from '../pointer.ts';
import type { Tab } from '../tab.ts';

const STEPS = 6;
/** Far enough to pass any threshold that tells a drag from a click. */
const LIFT = 12;

const between = (from: Point, to: Point, share: number): Point => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});

/** Drags with the mouse. A native drag is handed to the system, so the browser passes it to us to finish. */
export async function drag(tab: Tab, source: PageControl | Point, destination: PageControl | Point): Promise<void> {
  const { session } = tab;
  const aimAtEnd = async () => ('key' in destination ? aimAt(destination, false) : destination);
  const planned = await aimAtEnd();
  const from = 'key' in source ? await aimAt(source) : source;
  let data: Protocol.Input.DragData | undefined;
  const stopListening = session.on('Input.dragIntercepted', (event) => {
    data = event.data;
  });
  let at = from;
  try {
    await tab.answer(session.send('Input.setInterceptDrags', { enabled: true }));
    // The target is found before the press, as the dragged thing may then cover it, unless it needs scrolling to.
    const isInView = !('key' in destination) || (await destination.document.call('isInView', destination.key))?.result;
    const early = isInView ? await aimAtEnd() : undefined;
    await mouse(tab, 'mouseMoved', from);
    await mouse(tab, 'mousePressed', from);
    const distance = Math.hypot(planned.x - from.x, planned.y - from.y);
    const lifted = distance > LIFT ? between(from, planned, LIFT / distance) : { x: from.x + LIFT, y: from.y };
    await mouse(tab, 'mouseMoved', lifted, true);
    await ('key' in source ? source.document : await tab.main()).call('nextFrame');
    const to = early ?? (await aimAtEnd());
    // Sortable lists swap two items only once the pointer is past the middle.
    const nudge = 'key' in destination ? 2 : 0;
    const past = {
      x: to.x + Math.sign(Math.round(to.x - from.x)) * nudge,
      y: to.y + Math.sign(Math.round(to.y - from.y)) * nudge,
    };
    for (let step = 1; step <= STEPS && !data; step++) {
      at = between(lifted, past, step / STEPS);
      await mouse(tab, 'mouseMoved', at, true);
    }
    at = past;
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      if (data) await tab.answer(session.send('Input.dispatchDragEvent', { type, ...at, data }));
    }
  } finally {
    stopListening();
    await mouse(tab, 'mouseReleased', at).catch(ignore);
    session.send('Input.setInterceptDrags', { enabled: false }).catch(ignore);
  }
}
