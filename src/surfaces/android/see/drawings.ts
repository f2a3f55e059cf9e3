import { areaOf, centreOf } from '../../../core/geometry.ts';
import { type Bounds, holds } from '../../../core/screen.ts';
import type { Entry } from './list-views.ts';
import { subtree, type View } from './parse-dump.ts';
import { isField } from './roles.ts';

const CANVAS = /(?:Surface|Texture|Video|Map)View$/;
const SHARE = 0.25;

/** The good parts of the window that are views which draw their own content, as in a game or a map. */
export function drawingsIn(roots: View[], entries: Entry[]): Bounds[] {
  // A plain view with things on top of it is only their background.
  const isBare = (view: View) =>
    !entries.some(
      (entry) => areaOf(entry.view.bounds) < areaOf(view.bounds) && holds(view.bounds, centreOf(entry.view.bounds)),
    );
  const isEmpty = (view: View) => view.children.length === 0 && !view.text && !isField(view) && isBare(view);
  const isDrawing = (view: View, root: View) =>
    areaOf(view.bounds) >= areaOf(root.bounds) * SHARE && (CANVAS.test(view.type) || isEmpty(view));
  return roots.flatMap((root) =>
    [...subtree(root)].filter((view) => isDrawing(view, root)).map(({ bounds }) => bounds),
  );
}
