import { styleOf } from './dom.ts';
import { type Box, boxOf, intersect, isVisibleSize } from './geometry.ts';

/** What an element inherits from its ancestors during a walk. */
export interface Scope {
  /** All that is being looked at: the viewport, or the whole page. */
  view: Box;
  /** The whole page is being read, so what is scrolled away counts too. */
  whole: boolean;
  clip: Box;
  /** The clip for absolutely positioned descendants, which escape that of static ancestors. */
  absoluteClip: Box;
  depth: number;
  cursor: string;
  inWidget: boolean;
  /** The parent is a list that listens for its items. */
  delegated: boolean;
  /** It is in a table that listens for its rows, or in a row that is a control by itself. */
  tableListens: boolean;
  rowReacts: boolean;
  ambient: boolean;
  inPre: boolean;
  heading: number;
  row: Element | undefined;
  cell: Element | undefined;
}

const NOTHING: Box = { left: 0, top: 0, right: 0, bottom: 0 };
const FAR = 1e9;
const LONG_TEXT = 600;
const range = document.createRange();

export const rootScope = (view: Box, whole: boolean): Scope => ({
  view,
  whole,
  clip: view,
  absoluteClip: view,
  depth: 0,
  cursor: '',
  inWidget: false,
  delegated: false,
  tableListens: false,
  rowReacts: false,
  ambient: false,
  inPre: false,
  heading: 0,
  row: undefined,
  cell: undefined,
});

export const wholePage = (): Box => ({
  left: document.dir === 'rtl' ? -FAR : -scrollX,
  top: -scrollY,
  right: FAR,
  bottom: FAR,
});

/** The box outside which nothing of this element shows. */
export function clipOf(element: Element, style: CSSStyleDeclaration, position: string, rect: Box, outer: Scope): Box {
  if (/^(inset\((50|100)%|circle\(0)/.test(style.clipPath)) return NOTHING;
  if (position !== 'absolute' && position !== 'fixed') return outer.clip;
  const escapes = (position === 'fixed' && !(element as HTMLElement).offsetParent) || element.hasAttribute('popover');
  const clip = escapes ? outer.view : outer.absoluteClip;
  const [top, right, bottom, left] = style.clip.match(/-?[\d.]+(?=px)/g)?.map(Number) ?? [];
  if (top === undefined || right === undefined || bottom === undefined || left === undefined) return clip;
  return intersect(clip, {
    left: rect.left + left,
    top: rect.top + top,
    right: rect.left + right,
    bottom: rect.top + bottom,
  });
}

/** The root's overflow, and usually the body's, applies to the viewport and not to its own box. */
export const overflowsIntoViewport = (element: Element): boolean =>
  element === document.documentElement ||
  (element === document.body && styleOf(document.documentElement).overflow === 'visible');

/** Sets the clips for an element's children. `style` is given if the element's overflow is not visible. */
export function clipInside(
  scope: Scope,
  element: Element,
  style: CSSStyleDeclaration | undefined,
  position: string,
  rect: Box,
  clip: Box,
): void {
  scope.clip = clip;
  if (style && !overflowsIntoViewport(element)) {
    const [clipsX, clipsY] = [style.overflowX !== 'visible', style.overflowY !== 'visible'];
    scope.clip = intersect(clip, {
      left: clipsX ? rect.left : -FAR,
      top: clipsY ? rect.top : -FAR,
      right: clipsX ? rect.right : FAR,
      bottom: clipsY ? rect.bottom : FAR,
    });
    if (scope.whole && /auto|scroll/.test(style.overflow) && isVisibleSize(scope.clip)) {
      scope.clip = { left: rect.left - element.scrollLeft, top: rect.top - element.scrollTop, right: FAR, bottom: FAR };
      scope.view = { ...scope.clip, left: -FAR, top: -FAR };
    }
  }
  if (position !== 'static' || (style && style.transform !== 'none')) scope.absoluteClip = scope.clip;
}

/** The first offset in the text whose character lies at or below `y`. */
function offsetAt(text: Text, y: number): number {
  let [low, high] = [0, text.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    range.setStart(text, middle);
    range.setEnd(text, Math.min(text.length, middle + 8));
    if (range.getBoundingClientRect().top < y) low = middle;
    else high = middle;
  }
  return low ? high : 0;
}

/** The part of a text node that shows inside `clip`. */
export function visibleText(node: Text, { clip, inPre }: Scope): { text: string; box: Box } | undefined {
  let text = node.data;
  const isBlank = !text.trim();
  if (isBlank && !(inPre && text.includes('\n'))) return undefined;
  range.selectNodeContents(node);
  const rect = boxOf(range);
  const box = intersect(rect, clip);
  if (isBlank) return { text, box };
  if (!isVisibleSize(box)) return undefined;
  if (text.length > LONG_TEXT && (rect.top < clip.top || rect.bottom > clip.bottom)) {
    const start = rect.top < clip.top ? offsetAt(node, clip.top - 8) : 0;
    text = text.slice(start, rect.bottom > clip.bottom ? offsetAt(node, clip.bottom) : undefined);
  }
  return { text, box };
}

/** A virtual list places its recycled rows absolutely, in any order. */
export function inReadingOrder(parent: Element, children: Node[]): Node[] {
  if (children.length < 3 || children.length > 500 || parent.childElementCount < 2) return children;
  const isPlaced = (node: Node | null): node is Element =>
    node instanceof Element && styleOf(node).position === 'absolute';
  if (!isPlaced(parent.firstElementChild)) return children;
  const drawn = children.filter((child) => child instanceof Element || (child instanceof Text && child.data.trim()));
  if (!drawn.every(isPlaced)) return children;
  return drawn
    .map((child) => ({ child, rect: child.getBoundingClientRect() }))
    .sort((a, b) => a.rect.top - b.rect.top || a.rect.left - b.rect.left)
    .map(({ child }) => child);
}
