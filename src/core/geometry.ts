import type { Bounds, Point } from './screen.ts';

export const rightOf = (box: Bounds): number => box.x + box.width;
export const bottomOf = (box: Bounds): number => box.y + box.height;
export const areaOf = (box: Bounds | undefined): number => (box ? box.width * box.height : 0);

export const between = (left: number, top: number, right: number, bottom: number): Bounds => ({
  x: left,
  y: top,
  width: Math.max(0, right - left),
  height: Math.max(0, bottom - top),
});

/** What two boxes share, which may have no area. */
export const overlap = (a: Bounds, b: Bounds): Bounds =>
  between(Math.max(a.x, b.x), Math.max(a.y, b.y), Math.min(rightOf(a), rightOf(b)), Math.min(bottomOf(a), bottomOf(b)));

export function intersection(a: Bounds, b: Bounds): Bounds | undefined {
  const shared = overlap(a, b);
  return areaOf(shared) > 0 ? shared : undefined;
}

export const union = (a: Bounds, b: Bounds): Bounds =>
  between(Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(rightOf(a), rightOf(b)), Math.max(bottomOf(a), bottomOf(b)));

export const moved = (box: Bounds, by: Point): Bounds => ({ ...box, x: box.x + by.x, y: box.y + by.y });

/** The point at these shares of the box's width and height. */
export const pointIn = (box: Bounds, across: number, down: number): Point => ({
  x: box.x + Math.floor(box.width * across),
  y: box.y + Math.floor(box.height * down),
});

export const centreOf = (box: Bounds): Point => pointIn(box, 0.5, 0.5);

/** Whether two boxes stand side by side, sharing more than half of the shorter one's height. */
export const abreast = (a: Bounds, b: Bounds): boolean => 2 * overlap(a, b).height > Math.min(a.height, b.height);

export const contains = (outer: Bounds, inner: Bounds): boolean =>
  inner.x >= outer.x && inner.y >= outer.y && rightOf(inner) <= rightOf(outer) && bottomOf(inner) <= bottomOf(outer);
