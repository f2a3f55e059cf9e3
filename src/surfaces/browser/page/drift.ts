import type { Drift } from '../../../core/action.ts';
import { onChanges } from './ambient.ts';
import { closest, parentOf, styleOf, viewport } from './dom.ts';
import { boxOf, intersect, isVisibleSize } from './geometry.ts';
import type { Item } from './item.ts';
import { latest } from './look.ts';
import { overflowsIntoViewport } from './scope.ts';

const MAX_RECORDS = 2000;
/** A line's text may lie in an element within an element. */
const INLINE_LEVELS = 3;

let before: Item[] = [];
/** What has been added, shown or restyled, with all that it holds; and what has had its own text changed. */
let redrawn = new WeakSet<Node>();
let reworded = new WeakSet<Node>();
let recordsLeft = 0;
let hasScrolled = false;

addEventListener('scroll', () => (hasScrolled = true), { capture: true, passive: true });

onChanges((records) => {
  recordsLeft -= records.length;
  for (const { type, target, addedNodes } of recordsLeft < 0 ? [] : records) {
    if (type === 'attributes' && target !== document.body && target !== document.documentElement) redrawn.add(target);
    for (const node of type === 'characterData' ? [target] : addedNodes) {
      redrawn.add(node);
      let levels = node instanceof Text ? INLINE_LEVELS : 0;
      for (let up = parentOf(node); up && levels-- > 0; up = parentOf(up)) reworded.add(up);
    }
  }
});

export function beginDrift(): void {
  before = latest.inView;
  [redrawn, reworded] = [new WeakSet(), new WeakSet()];
  recordsLeft = MAX_RECORDS;
  hasScrolled = false;
}

/** Whether scrolling, or closing what lies over it, would show the element. */
export function isStillDrawn(element: Element): boolean {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  const box = boxOf(element);
  for (let outer: Element | null = element; outer; outer = parentOf(outer)) {
    const { overflow, position } = styleOf(outer);
    if (outer !== element && overflow !== 'visible' && !overflowsIntoViewport(outer)) {
      if (/auto|scroll/.test(overflow)) return isVisibleSize(boxOf(outer)) && isStillDrawn(outer);
      if (!isVisibleSize(intersect(box, boxOf(outer)))) return false;
    }
    if (position === 'fixed') return isVisibleSize(intersect(box, viewport()));
  }
  return isVisibleSize(box) && box.right + scrollX > 0 && box.bottom + scrollY > 0;
}

function isUnchanged({ text, element }: Item): boolean {
  return (!text || (text.isConnected && !redrawn.has(text))) && isStillDrawn(element);
}

/** What has only left the view or come into it since the action began. Call after a look. */
export function drift(): Drift {
  const placeOf = ({ text, element }: Item): Node => text ?? element;
  const [was, is] = [new Set(before.map(placeOf)), new Set(latest.inView.map(placeOf))];
  const isOld = ({ element }: Item) =>
    recordsLeft >= 0 && !reworded.has(element) && !closest(element, (one) => redrawn.has(one));
  return {
    left: before.filter((item) => !is.has(placeOf(item)) && isUnchanged(item)).map(({ node }) => node.name),
    entered: latest.inView.filter((item) => !was.has(placeOf(item)) && isOld(item)).map(({ node }) => node.name),
    hasScrolled,
  };
}
