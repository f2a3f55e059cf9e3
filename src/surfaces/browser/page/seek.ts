import { shorten } from '../../../util/text.ts';
import { MAX_NAME } from './controls.ts';
import { describe } from './describe.ts';
import { closest, elementAt, encloses, isFixed, squeeze, viewport } from './dom.ts';
import { boxOf, centreOf, isVisibleSize, pointsIn } from './geometry.ts';
import type { Item } from './item.ts';
import { joinText } from './lines.ts';
import { explicitRole } from './roles.ts';

/** More than this is no way to name one control. */
const MAX_SELECTED = 500;

/** Leaves out what no scrolling would bring within reach, as a dialog's backdrop fills the view. */
export function withinReach(items: Item[]): Item[] {
  const layers = pointsIn(viewport()).map((point) => closest(elementAt(point), isFixed));
  if (!layers.every((layer) => layer !== undefined)) return items;
  const front = [...new Set(layers)];
  return items.filter(({ element, box }) => {
    const hit = elementAt(centreOf(box));
    return front.some((layer) => encloses(layer, element)) || (hit !== null && encloses(element, hit));
  });
}

export const isSelector = (css: string): boolean => {
  try {
    document.createDocumentFragment().querySelector(css);
    return true;
  } catch {
    return false;
  }
};

/** Marks the controls that a selector means. An element that is shown but is no control becomes one. */
export function selectControls(items: Item[], css: string, roots: (Document | ShadowRoot)[]): void {
  const controls = new Map<Element | null, Item>();
  for (const item of items.filter(({ kind }) => kind === 'control')) {
    controls.set(item.element, item);
    // A label stands for the input that it is drawn in place of.
    if (item.element instanceof HTMLLabelElement) controls.set(item.element.control, item);
  }
  for (const element of roots.flatMap((root) => [...root.querySelectorAll(css)]).slice(0, MAX_SELECTED)) {
    const holder = closest(element, (one) => controls.has(one) && (one === element || !controls.get(one)?.isArea));
    const control = holder && controls.get(holder);
    if (control) {
      control.node.fitsSelector = true;
      continue;
    }
    const box = boxOf(element);
    if (!isVisibleSize(box) || !element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
    const content = items.filter((item) => encloses(element, item.element));
    const name = shorten(squeeze(joinText(content)), MAX_NAME);
    const node = { ...describe(element, explicitRole(element) || 'generic'), name, fitsSelector: true };
    const at = content[0] ? items.indexOf(content[0]) : items.length;
    items.splice(at, 0, { kind: 'control', element, box, flow: -1, node });
  }
}
