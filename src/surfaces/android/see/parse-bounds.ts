import { between } from '../../../core/geometry.ts';
import type { Bounds } from '../../../core/screen.ts';

/** The box in text such as `[0,63][1080,210]` or `0,63,1080,210`, in the pixels that screenshots and `input` use too. */
export function parseBounds(text = ''): Bounds {
  const [left = 0, top = 0, right = 0, bottom = 0] = text.match(/-?\d+/g)?.map(Number) ?? [];
  return between(left, top, right, bottom);
}
