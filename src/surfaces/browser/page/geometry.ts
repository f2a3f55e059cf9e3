export interface Point {
  x: number;
  y: number;
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A plain copy, as each look at a `DOMRect`'s side is a call into the browser. */
export function boxOf(drawn: Element | Range): Box {
  const { left, top, right, bottom } = drawn.getBoundingClientRect();
  return { left, top, right, bottom };
}

export const widthOf = (box: Box): number => box.right - box.left;

export const heightOf = (box: Box): number => box.bottom - box.top;

export const areaOf = (box: Box): number => Math.max(0, widthOf(box)) * Math.max(0, heightOf(box));

export const centreOf = (box: Box): Point => ({ x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 });

export const holds = (box: Box, { x, y }: Point): boolean =>
  x >= box.left && x < box.right && y >= box.top && y < box.bottom;

export const intersect = (a: Box, b: Box): Box => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

export const union = (a: Box, b: Box): Box => ({
  left: Math.min(a.left, b.left),
  top: Math.min(a.top, b.top),
  right: Math.max(a.right, b.right),
  bottom: Math.max(a.bottom, b.bottom),
});

/** More than the one pixel that text for screen readers is squeezed into. */
export const isVisibleSize = (box: Box): boolean => widthOf(box) > 1.5 && heightOf(box) > 1.5;

export function onOneLine(a: Box, b: Box): boolean {
  const shared = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return shared > Math.min(heightOf(a), heightOf(b)) / 2;
}

const SPREAD = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.1],
  [0.5, 0.9],
  [0.05, 0.1],
  [0.95, 0.9],
  [0.95, 0.1],
  [0.05, 0.9],
] as const;

/** The centre, then points towards the edges and corners. */
export const pointsIn = (box: Box): Point[] =>
  SPREAD.map(([x, y]) => ({ x: box.left + widthOf(box) * x, y: box.top + heightOf(box) * y }));
