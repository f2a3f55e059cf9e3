import type { Screen } from '../../../core/screen.ts';
import { groupBy } from '../../../util/group-by.ts';
import { shorten } from '../../../util/text.ts';
import { paints } from './colours.ts';
import { closest, elementAt, encloses, isFixed, isRendered, squeeze, styleOf, textPieces, viewport } from './dom.ts';
import { areaOf, centreOf, holds, type Point, pointsIn } from './geometry.ts';
import type { Item } from './item.ts';
import { joinText } from './lines.ts';
import { givenName } from './names.ts';
import type { Walk } from './walk.ts';

const MAX_TITLE = 120;

const isRelated = (a: Element, b: Element): boolean => encloses(a, b) || encloses(b, a);

/** Whether something that is drawn lies over the element at this point. A clear pane hides nothing. */
export function isHiddenAt(element: Element, point: Point, isText = false): boolean {
  const hit = elementAt(point);
  if (hit && isText && hit !== element && element.contains(hit)) {
    return styleOf(hit).position === 'absolute' && paints(hit);
  }
  if (!hit || isRelated(element, hit)) return false;
  const painter = closest(hit, (layer) => encloses(layer, element) || paints(layer));
  if (painter && !encloses(painter, element))
    return styleOf(element).pointerEvents !== 'none' || isAbove(painter, element);
  for (const layer of document.elementsFromPoint(point.x, point.y)) {
    if (isRelated(element, layer)) return false;
    if (paints(layer)) return true;
  }
  return false;
}

/** A hit test passes through an element that ignores the pointer, so guess from how the two are placed. */
function isAbove(painter: Element, element: Element): boolean {
  const layer = closest(painter, isFixed);
  return layer !== undefined && !closest(element, isFixed);
}

/** Leaves out what other things cover. Only items under a positioned box are hit-tested, as that is slow. */
export function uncovered({ items, layers }: Walk): Item[] {
  const isModal = document.querySelector('dialog:modal') !== null;
  return items.filter((item) => {
    const { element, box } = item;
    if (item.kind === 'frame') {
      const hidden = pointsIn(box).map((point) => isHiddenAt(element, point));
      item.isPartlyCovered = hidden.includes(true);
      return hidden.includes(false);
    }
    const centre = centreOf(box);
    const isAtRisk = isModal || layers.some((layer) => holds(layer.box, centre) && !encloses(layer.element, element));
    if (!isAtRisk) return true;
    // The box of text that wraps takes in corners where there is none of it.
    const points = pointsIn(box).slice(0, item.kind === 'text' ? 3 : 5);
    return points.some((point) => holds(viewport(), point) && !isHiddenAt(element, point, item.text !== undefined));
  });
}

/** A dialog's title and its question or, with no title, its first words. */
function whatItAsks(dialog: Element, shown: Item[]): string {
  const texts = shown.filter(
    (item) =>
      item.kind === 'text' && !item.isPicture && encloses(dialog, item.element) && !item.element.closest('label'),
  );
  const lines = [...groupBy(texts, ({ flow }) => String(flow)).values()].map((run) => squeeze(joinText(run)));
  const heading = dialog.querySelector('h1, h2, h3, h4, h5, [role=heading]');
  const title = shorten(
    givenName(dialog).name || squeeze(heading && textPieces(heading, 3, isRendered).join(' ')) || (lines[0] ?? ''),
    MAX_TITLE,
  );
  const question = /[?？]/.test(title)
    ? undefined
    : lines.slice(0, 4).find((line) => /[?？]/.test(line) && !line.startsWith(title.slice(0, -1)));
  return question ? `${title}: ${shorten(question, MAX_TITLE)}` : title;
}

/** What lies on an overlay: its own content or, where it is a bare backdrop, the box beside it. */
function boxOn(overlay: Element, { layers }: Walk, shown: Item[]): Element {
  const holdsAny = (element: Element) => shown.some((item) => encloses(element, item.element));
  if (holdsAny(overlay)) return overlay;
  return layers.find(({ element }) => !encloses(element, overlay) && holdsAny(element))?.element ?? overlay;
}

/** The dialog or overlay that lies in front of the page. */
export function frontOf(walk: Walk, shown: Item[]): Screen['front'] {
  const dialog = walk.dialogs.findLast(
    (one) =>
      walk.layers.some((layer) => encloses(layer.element, one)) && shown.some((item) => encloses(one, item.element)),
  );
  if (dialog) return { kind: 'dialog', text: whatItAsks(dialog, shown) };
  const view = viewport();
  const overlay = walk.layers.findLast(({ element, box }) => {
    if (areaOf(box) < areaOf(view) * 0.9) return false;
    const under = walk.items.find((item) => !isRelated(element, item.element));
    const hit = under && elementAt(centreOf(under.box));
    return hit ? encloses(element, hit) : false;
  });
  return overlay && { kind: 'overlay', text: whatItAsks(boxOn(overlay.element, walk, shown), shown) };
}
