import { moved } from '../../../core/geometry.ts';
import type { Bounds, Point } from '../../../core/screen.ts';

/** A screenshot shows the `view`, a part of the desktop whose origin may be negative, at one pixel a unit. */
export const toPicture = (box: Bounds, view: Bounds): Bounds => moved(box, { x: -view.x, y: -view.y });

export const toDesktop = (point: Point, view: Bounds): Point => ({
  x: Math.round(point.x + view.x),
  y: Math.round(point.y + view.y),
});
