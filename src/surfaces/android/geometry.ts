import type { Bounds, Point } from '../../core/screen.ts';

// All is in the display's pixels, as it is turned now: those of the dump, the screenshot and `input` alike.
export { holds as contains, type Point } from '../../core/screen.ts';

export const right = (box: Bounds): number => box.x + box.width;
export const bottom = (box: Bounds): number => box.y + box.height;
export const area = (box: Bounds): number => box.width * box.height;

export const between = (left: number, top: number, farX: number, farY: number): Bounds => ({
  x: left,
  y: top,
  width: Math.max(0, farX - left),
  height: Math.max(0, farY - top),
});

/** The box in text such as `[0,63][1080,210]` or `0,63,1080,210`. */
export function parseBounds(text = ''): Bounds {
  const [left = 0, top = 0, farX = 0, farY = 0] = text.match(/-?\d+/g)?.map(Number) ?? [];
  return between(left, top, farX, farY);
}

export const overlap = (a: Bounds, b: Bounds): Bounds =>
  between(Math.max(a.x, b.x), Math.max(a.y, b.y), Math.min(right(a), right(b)), Math.min(bottom(a), bottom(b)));

export const union = (a: Bounds, b: Bounds): Bounds =>
  between(Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(right(a), right(b)), Math.max(bottom(a), bottom(b)));

/** The point at these shares of the box's width and height; by default, its middle. */
export const pointIn = (box: Bounds, across = 0.5, down = 0.5): Point => ({
  x: Math.floor(box.x + box.width * across),
  y: Math.floor(box.y + box.height * down),
});

/** Whether the boxes share at least half of the lower one's height. */
export const level = (a: Bounds, b: Bounds): boolean => overlap(a, b).height * 2 >= Math.min(a.height, b.height);
