import { setTimeout as sleep } from 'node:timers/promises';
import type { Protocol } from 'devtools-protocol';
import type { Click } from '../common/driver.ts';
import type { PageControl } from './browser-state.ts';
import { ignore } from './cdp/connection.ts';
import { fault } from './faults.ts';
import { sendKeys } from './keyboard.ts';
import { chordEvents, modifierBits } from './keys.ts';
import type { Aim } from './page/aim.ts';
import type { Point } from './page/geometry.ts';
import type { PageDocument } from './page-document.ts';
import type { Tab } from './tab.ts';

/** How long a control may stay covered or disabled, as when something is fading out, before that is an error. */
const PATIENCE_MS = 600;
const CLICK_ATTEMPTS = 3;

/** The control, then each frame element around it. */
function pathOf({ document, key }: PageControl): { document: PageDocument; key: number }[] {
  const path = [{ document, key }];
  for (let outer = document.parent; outer; outer = outer.document.parent) path.push(outer);
  return path;
}

async function aimOnce(target: PageControl, mustBeEnabled: boolean): Promise<Aim> {
  let aim = await target.document.call('aim', target.key, mustBeEnabled);
  for (const { document, key } of pathOf(target).slice(1)) {
    if ('miss' in aim) return aim;
    const outer = await document.call('aimThrough', key, aim);
    aim = 'miss' in outer ? outer : { ...outer, scrolled: outer.scrolled || aim.scrolled };
  }
  return aim;
}

/** Brings a control into view, and finds a point of the tab where the pointer reaches it. */
export async function aimAt(target: PageControl, mustBeEnabled = true): Promise<Point> {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    const aim = await aimOnce(target, mustBeEnabled);
    const isLate = performance.now() > deadline;
    if ('miss' in aim) {
      if (aim.miss === 'stale' || isLate)
        throw fault(aim.miss, { id: target.id, ...('cover' in aim && { cover: aim.cover }) });
      await sleep(50);
    } else if (aim.scrolled && target.document.parent && !isLate) {
      // The browser finds the frame under the pointer in the picture that it last drew.
      await (await target.tab.main()).call('nextFrame');
    } else return { x: aim.x, y: aim.y };
  }
}

export function mouse(
  tab: Tab,
  type: Protocol.Input.DispatchMouseEventRequest['type'],
  at: Point,
  isHeld = false,
): Promise<void> {
  const isMove = type === 'mouseMoved';
  const button = isMove && !isHeld ? 'none' : 'left';
  const buttons = type === 'mousePressed' || isHeld ? 1 : 0;
  return tab.answer(
    tab.session.send('Input.dispatchMouseEvent', { type, ...at, button, buttons, clickCount: isMove ? 0 : 1 }),
  );
}

export async function clickAt(
  tab: Tab,
  point: Point,
  { button = 'left', count = 1, held = [] }: Click = {},
): Promise<void> {
  const at = { ...point, modifiers: modifierBits(held) };
  const events: Protocol.Input.DispatchMouseEventRequest[] = [
    { type: 'mouseMoved', ...at, button: 'none', buttons: 0 },
  ];
  for (let clickCount = 1; clickCount <= count; clickCount++) {
    events.push({ type: 'mousePressed', ...at, button, buttons: button === 'left' ? 1 : 2, clickCount });
    events.push({ type: 'mouseReleased', ...at, button, buttons: 0, clickCount });
  }
  // Some pages watch the keys themselves, rather than asking the click for them.
  const keys = chordEvents(held);
  if (held.length > 0) await sendKeys(tab, keys.slice(0, held.length));
  try {
    // Sent together, the move does not wait for a frame of its own.
    await tab.answer(Promise.all(events.map((event) => tab.session.send('Input.dispatchMouseEvent', event))));
  } finally {
    if (held.length > 0) await sendKeys(tab, keys.slice(held.length)).catch(ignore);
  }
}

export async function click(target: PageControl, how?: Click): Promise<void> {
  const { tab } = target;
  const path = pathOf(target);
  for (let attempt = 0; attempt < CLICK_ATTEMPTS; attempt++) {
    const point = await aimAt(target);
    await Promise.all(path.map(({ document, key }) => document.call('guardClick', key)));
    await clickAt(tab, point, how);
    if (tab.loading.isNavigating) return;
    const blocked = await Promise.all(path.map(({ document }) => document.call('endGuard').catch(ignore)));
    if (!blocked.includes(true)) return;
  }
  throw fault('moving', { id: target.id });
}

/** The result of a call about a control, unless the control has gone. */
export async function about<Result>(target: PageControl, call: Promise<{ result: Result } | null>): Promise<Result> {
  const reply = await call;
  if (!reply) throw fault('stale', { id: target.id });
  return reply.result;
}
