import type { Bounds, Point } from '../../core/screen.ts';

export { holds, type Point } from '../../core/screen.ts';

export const bottomOf = ({ y, height }: Bounds): number => y + height;
const rightOf = ({ x, width }: Bounds): number => x + width;

export const areaOf = (box: Bounds | undefined): number => (box ? box.width * box.height : 0);

export const centreOf = ({ x, y, width, height }: Bounds): Point => ({
  x: x + Math.floor(width / 2),
  y: y + Math.floor(height / 2),
});

export function intersection(a: Bounds, b: Bounds): Bounds | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [width, height] = [Math.min(rightOf(a), rightOf(b)) - x, Math.min(bottomOf(a), bottomOf(b)) - y];
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function union(a: Bounds, b: Bounds): Bounds {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return { x, y, width: Math.max(rightOf(a), rightOf(b)) - x, height: Math.max(bottomOf(a), bottomOf(b)) - y };
}

/** Whether two boxes stand side by side, sharing more than half of the shorter one's height. */
export const abreast = (a: Bounds, b: Bounds): boolean =>
  2 * (Math.min(bottomOf(a), bottomOf(b)) - Math.max(a.y, b.y)) > Math.min(a.height, b.height);

export const moved = (box: Bounds, by: Point): Bounds => ({ ...box, x: box.x + by.x, y: box.y + by.y });

/** A screenshot shows the `view`, a part of the desktop whose origin may be negative, at one pixel a unit. */
export const toPicture = (box: Bounds, view: Bounds): Bounds => moved(box, { x: -view.x, y: -view.y });

export const toDesktop = (point: Point, view: Bounds): Point => ({
  x: Math.round(point.x + view.x),
  y: Math.round(point.y + view.y),
});
