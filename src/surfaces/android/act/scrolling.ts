import { areaOf, between, bottomOf, overlap, pointIn, rightOf } from '../../../core/geometry.ts';
import { printNodes } from '../../../core/print-screen.ts';
import type { Bounds, Point } from '../../../core/screen.ts';
import { isVertical, type Step, signOf } from '../../common/directions.ts';
import type { Phone } from '../phone.ts';
import type { Entry } from '../see/list-views.ts';
import { ancestors } from '../see/parse-dump.ts';
import type { Snapshot } from '../see/snapshot.ts';
import { swipe } from './gestures.ts';

/** Slow enough that the content stops with the finger, and skips nothing. */
const SCROLL_MS = 700;
const FLING_MS = 80;
/** The finger goes between these shares of the box, clear of the edges where the system's gestures start. */
const [NEAR, FAR] = [0.2, 0.8];
/** How many flings are spent on reaching the top or the bottom of a list. */
export const MAX_FLINGS = 10;
const POINT_SWIPE = 0.3;
const SIDEWAYS = /Horizontal|Pager|TabLayout/;

/** Swipes across a box to bring into view what lies in `direction`. */
export function swipeIn(phone: Phone, box: Bounds, direction: Step, { fling = false } = {}): Promise<void> {
  const [from, to] = signOf(direction) > 0 ? [FAR, NEAR] : [NEAR, FAR];
  const at = (share: number) => (isVertical(direction) ? pointIn(box, 0.5, share) : pointIn(box, share, 0.5));
  return swipe(phone, at(from), at(to), fling ? FLING_MS : SCROLL_MS);
}

/** Swipes from a point, so that what is drawn there takes the touch, towards the far side of the display. */
export async function swipeThrough(phone: Phone, from: Point, direction: Step, { fling = false } = {}): Promise<void> {
  await phone.unlockedState();
  const { width = 0, height = 0 } = (await phone.display()) ?? {};
  const sign = -signOf(direction);
  const moved = (at: number, length: number) => Math.max(0, Math.min(length - 1, at + sign * length * POINT_SWIPE));
  const to = isVertical(direction) ? { ...from, y: moved(from.y, height) } : { ...from, x: moved(from.x, width) };
  await swipe(phone, from, to, fling ? FLING_MS : SCROLL_MS);
}

/** The largest thing that scrolls this way. A dump does not give the axis, so it is judged by class and shape. */
export function mainScroller({ entries }: Snapshot, direction: Step): Entry | undefined {
  const fits = ({ view: { type, bounds } }: Entry) =>
    (SIDEWAYS.test(type) || bounds.width > 3 * bounds.height) !== isVertical(direction);
  const scrollers = entries
    .filter(({ node }) => node.states?.includes('scrollable'))
    .sort((a, b) => areaOf(b.view.bounds) - areaOf(a.view.bounds));
  return scrollers.find(fits) ?? scrollers[0];
}

/** Up and down, a row stands for the list that it is in. Sideways it is swiped itself, as a finger would. */
export function scrollerOf(entry: Entry, { entries }: Snapshot, direction: Step): Entry {
  if (!isVertical(direction)) return entry;
  const scroller = [entry.view, ...ancestors(entry.view)].find(({ flags }) => flags.has('scrollable'));
  return entries.find(({ view }) => view === scroller) ?? entry;
}

/** Where to swipe: over the entry, or else the window, and never over the keyboard, which would type a word. */
export function swipeBox({ dump, state }: Snapshot, entry: Entry | undefined): Bounds {
  const box = (entry?.view ?? dump.roots[0])?.bounds ?? between(0, 0, 0, 0);
  const free = state.keyboard ? between(box.x, box.y, rightOf(box), Math.min(bottomOf(box), state.keyboard.y)) : box;
  return state.display ? overlap(free, state.display) : free;
}

const layoutOf = ({ screen }: Snapshot): string => {
  const steady = screen.nodes.filter(({ ambient }) => !ambient);
  return printNodes(steady) + JSON.stringify(steady.map(({ bounds }) => bounds));
};

export const hasMoved = (before: Snapshot, after: Snapshot): boolean => layoutOf(before) !== layoutOf(after);

/** The screens that follow `start` in one direction, up to the end of the content or `limit` swipes. */
export async function* scrollThrough(
  phone: Phone,
  start: Snapshot,
  direction: Step,
  { limit, fling }: { limit: number; fling?: boolean },
): AsyncGenerator<Snapshot> {
  let snapshot = start;
  for (let swipes = 0; swipes < limit; swipes++) {
    const scroller = mainScroller(snapshot, direction);
    const box = swipeBox(snapshot, scroller);
    if (!scroller || areaOf(box) === 0) return;
    await swipeIn(phone, box, direction, { fling });
    const next = await phone.look();
    if (!hasMoved(snapshot, next)) return;
    snapshot = next;
    yield snapshot;
  }
}
