import type { Bounds } from '../../../core/screen.ts';
import type { Driver } from '../driver.ts';
import { centreOf, holds, type Point, toPicture } from '../geometry.ts';
import { refuse } from '../refuse.ts';
import type { Listed } from '../see/list-widgets.ts';
import { largestScroller } from '../see/take-sight.ts';
import { aim } from './pointer.ts';

export type Direction = 'up' | 'down' | 'left' | 'right';

const NOTCHES = 5;
const TURNED_BY_WHEEL = new Set(['combobox', 'spinbutton', 'slider', 'tab']);

/** A point of the screenshot in the box where the wheel changes no control's value. */
export function wheelPoint(driver: Driver, box: Bounds): Point {
  const { listed, view = box } = driver.sight;
  const middle = centreOf(box);
  const safe = (point: Point) =>
    !listed.some((item) => TURNED_BY_WHEEL.has(item.widget.role) && item.box && holds(item.box, point));
  const point = [middle, { ...middle, x: box.x + 3 }, { ...middle, x: box.x + box.width - 3 }].find(safe) ?? middle;
  return toPicture({ ...box, ...point }, view);
}

export async function scrollAt(
  driver: Driver,
  point: Point,
  direction: Direction,
  notches = NOTCHES,
): Promise<undefined> {
  const turn = direction === 'up' || direction === 'left' ? -notches : notches;
  const vertical = direction === 'up' || direction === 'down';
  await driver.backend.input.wheel(await aim(driver, point), vertical ? 0 : turn, vertical ? turn : 0);
  await driver.settle();
}

const positionOf = (area: Listed | undefined): number | undefined => area?.widget.beyond?.above;

/** Scrolls by most of a screen. A notch is worth more in one program than in another, so it measures as it goes. */
export async function scroll(driver: Driver, direction: Direction, id?: number): Promise<undefined> {
  const area = id === undefined ? largestScroller(driver.sight.listed) : await driver.target(id);
  const box = area?.box ?? driver.sight.view;
  if (!box) throw refuse('no-window');
  const vertical = direction === 'up' || direction === 'down';
  const left = area?.widget.beyond?.[direction === 'up' ? 'above' : 'below'];
  if (vertical && left === 0) throw refuse('cannot-scroll', { direction });
  const point = wheelPoint(driver, box);
  const start = positionOf(area);
  if (!vertical || start === undefined) return scrollAt(driver, point, direction);

  await scrollAt(driver, point, direction, 2);
  const now = positionOf(driver.sight.listed.find(({ widget }) => widget.key === area?.widget.key)) ?? start;
  const perNotch = Math.abs(now - start) / 2;
  const more = perNotch > 0 ? Math.min(30, Math.floor(0.8 / perNotch) - 2) : NOTCHES;
  if (more > 0) await scrollAt(driver, point, direction, more);
}
