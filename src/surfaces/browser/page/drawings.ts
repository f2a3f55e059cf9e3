import { areaOf, type Box } from './geometry.ts';

/** A canvas of the default size counts, and a sparkline does not. */
const CANVAS_AREA = 40_000;
/** A picture counts only if it is most of the view, as a page's banner is not. */
const PICTURE_SHARE = 0.6;

/** Whether this much of an element shows something that no text tells. */
export function isDrawing(tag: string, box: Box): boolean {
  if (tag === 'canvas' || tag === 'embed' || tag === 'object') return areaOf(box) >= CANVAS_AREA;
  if (tag !== 'img' && tag !== 'svg' && tag !== 'video') return false;
  return areaOf(box) >= Math.max(CANVAS_AREA, innerWidth * innerHeight * PICTURE_SHARE);
}
