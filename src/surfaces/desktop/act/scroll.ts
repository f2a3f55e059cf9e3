import { centreOf } from '../../../core/geometry.ts';
import { message } from '../../../core/message.ts';
import { printScreen } from '../../../core/print-screen.ts';
import { type Bounds, holds, type Point } from '../../../core/screen.ts';
import { type Direction, isStep, isVertical, type Step, signOf } from '../../common/directions.ts';
import type { Outcome, Place } from '../../common/driver.ts';
import type { Desktop } from '../desktop.ts';
import { fault } from '../faults.ts';
import type { Listed } from '../see/list-widgets.ts';
import { toPicture } from '../see/picture.ts';
import { largestScroller } from '../see/snapshot.ts';
import { aim } from './pointer.ts';

const NOTCHES = 5;
/** For an area that does not tell how far it goes. */
const BLIND_NOTCHES = 100;
/** A long way is scrolled in at most so many turns of the wheel, each of at most so many notches. */
export const MAX_TURNS = 12;
export const MAX_NOTCHES = 20_000;
const TURNED_BY_WHEEL = new Set(['combobox', 'spinbutton', 'slider', 'tab']);

/** A point of the screenshot in the box where the wheel changes no control's value. */
export function wheelPoint(desktop: Desktop, box: Bounds): Point {
  const { listed, view = box } = desktop.snapshot;
  const middle = centreOf(box);
  const safe = (point: Point) =>
    !listed.some((item) => TURNED_BY_WHEEL.has(item.widget.role) && item.box && holds(item.box, point));
  const point = [middle, { ...middle, x: box.x + 3 }, { ...middle, x: box.x + box.width - 3 }].find(safe) ?? middle;
  return toPicture({ ...box, ...point }, view);
}

export async function scrollAt(
  desktop: Desktop,
  point: Point,
  direction: Direction,
  notches = NOTCHES,
): Promise<undefined> {
  const [turn, vertical] = [signOf(direction) * notches, isVertical(direction)];
  await desktop.backend.input.wheel(await aim(desktop, point), vertical ? 0 : turn, vertical ? turn : 0);
  await desktop.settle();
}

/** Scrolls a notch each way, if a document has to move before it tells what is in view. */
export async function refreshStale(desktop: Desktop): Promise<void> {
  const page = desktop.snapshot.listed.find(({ widget }) => widget.flow);
  if (!desktop.snapshot.isStale || !page?.box || desktop.snapshot.screen.front) return;
  const point = await aim(desktop, wheelPoint(desktop, page.box));
  const first = page.widget.beyond?.above ? -1 : 1;
  for (const turn of [first, -first]) {
    await desktop.backend.input.wheel(point, 0, turn);
    await desktop.settle();
  }
}

/** How many screens of an area lie that way now, if it tells. */
function roomIn({ snapshot }: Desktop, area: Listed | undefined, direction: Direction): number | undefined {
  const now = snapshot.listed.find(({ widget }) => widget.key === area?.widget.key);
  return isVertical(direction) ? now?.widget.beyond?.[signOf(direction) < 0 ? 'above' : 'below'] : undefined;
}

/** Scrolls by most of a screen. */
async function scrollStep(desktop: Desktop, direction: Step, point: Point, area?: Listed): Promise<undefined> {
  const room = roomIn(desktop, area, direction);
  if (room === 0) throw fault('cannot-scroll', { direction });
  if (room === undefined) return scrollAt(desktop, point, direction);
  await scrollAt(desktop, point, direction, 2);
  const perNotch = Math.abs(room - (roomIn(desktop, area, direction) ?? room)) / 2;
  const more = perNotch > 0 ? Math.min(30, Math.floor(0.8 / perNotch) - 2) : NOTCHES;
  if (more > 0) await scrollAt(desktop, point, direction, more);
}

/** Scrolls until no room is left or nothing moves, and says so if it stops before that. */
async function scrollToEnd(desktop: Desktop, direction: Direction, point: () => Point, area?: Listed): Outcome {
  let perNotch = 0;
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const [room, before] = [roomIn(desktop, area, direction), printScreen(desktop.snapshot.screen)];
    if (room === 0) return undefined;
    const guess = room === undefined ? BLIND_NOTCHES : NOTCHES;
    const notches = room && perNotch > 0 ? Math.min(MAX_NOTCHES, Math.ceil(room / perNotch)) : guess;
    await scrollAt(desktop, point(), direction, notches);
    const left = roomIn(desktop, area, direction);
    if (left === room && printScreen(desktop.snapshot.screen) === before) return undefined;
    perNotch = ((room ?? 0) - (left ?? 0)) / notches;
  }
  return { says: [message('effects/scroll-unfinished', { direction })] };
}

/** A notch is worth more in one program than in another, so scrolling measures as it goes. */
export async function scroll(desktop: Desktop, direction: Direction, place?: Place): Outcome {
  if (typeof place === 'object') {
    return isStep(direction) ? scrollAt(desktop, place, direction) : scrollToEnd(desktop, direction, () => place);
  }
  const area = place === undefined ? largestScroller(desktop.snapshot.listed) : await desktop.target(place);
  const box = area?.box ?? desktop.snapshot.view;
  if (!box) throw fault('no-window');
  const point = () => wheelPoint(desktop, box);
  return isStep(direction)
    ? scrollStep(desktop, direction, point(), area)
    : scrollToEnd(desktop, direction, point, area);
}
