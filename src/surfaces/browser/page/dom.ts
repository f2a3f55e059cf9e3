import type { Box, Point } from './geometry.ts';

/** Closed shadow roots, handed to us through the debugging protocol. `null`: looked for, and there is none. */
export const closedRoots = new WeakMap<Element, ShadowRoot | null>();
const closedSlots = new WeakMap<Node, Element>();

export const shadowOf = (element: Element): ShadowRoot | null => element.shadowRoot ?? closedRoots.get(element) ?? null;

const styles = new WeakMap<Element, CSSStyleDeclaration>();

/** A computed style follows its element by itself, so one serves for good. Making it costs more than reading it. */
export function styleOf(element: Element): CSSStyleDeclaration {
  let style = styles.get(element);
  if (!style) {
    style = getComputedStyle(element);
    styles.set(element, style);
  }
  return style;
}

export const isFixed = (element: Element): boolean => styleOf(element).position === 'fixed';

export const viewport = (): Box => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

export const pageScroller = (): Element => document.scrollingElement ?? document.documentElement;

const UNSEEN = /[\u200b\ufeff\u00ad\ue000-\uf8ff\p{Surrogate}]/gu;
const LOOSE = /[^ -~]| {2}/;

export function squeeze(text: string | null | undefined): string {
  const trimmed = text?.trim() ?? '';
  return trimmed && LOOSE.test(trimmed) ? trimmed.replace(UNSEEN, '').replace(/\s+/g, ' ').trim() : trimmed;
}

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

export const classOf = (element: Element): string => element.getAttribute('class') ?? '';

/** The children as they are drawn: through shadow roots and slots. */
export function childrenOf(element: Element): Node[] {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    for (const node of assigned) closedSlots.set(node, element);
    if (assigned.length) return assigned;
  }
  const children: Node[] = [];
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  return (shadowOf(parent) && ((node as Element).assignedSlot ?? closedSlots.get(node))) || parent;
}

export function closest(start: Element | null, fits: (element: Element) => boolean): Element | undefined {
  for (let element = start; element; element = parentOf(element)) if (fits(element)) return element;
  return undefined;
}

export const encloses = (outer: Element, inner: Element): boolean =>
  outer.contains(inner) || closest(inner, (element) => element === outer) !== undefined;

/** What a click at this point would land on. */
export function elementAt({ x, y }: Point): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (;;) {
    const inner = hit && shadowOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit) return hit;
    hit = inner;
  }
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  for (;;) {
    const inner = focused && shadowOf(focused)?.activeElement;
    if (!inner) return focused;
    focused = inner;
  }
}

/** The text under a node, without scripts, styles, the content of fields, and the elements that `counts` refuses. */
export function textPieces(
  node: Node,
  limit: number,
  counts: (element: Element) => boolean = () => true,
  pieces: string[] = [],
): string[] {
  if (node instanceof Text) {
    const text = squeeze(node.data.slice(0, 400));
    if (text) pieces.push(text);
  } else if (node instanceof Element && !/^(script|style|select|textarea|template|noscript)$/.test(node.localName)) {
    if (node.hasAttribute('contenteditable') || !counts(node)) return pieces;
    for (const child of childrenOf(node)) if (textPieces(child, limit, counts, pieces).length >= limit) break;
  }
  return pieces;
}

/** It is laid out, if perhaps only for screen readers. */
export function isRendered(element: Element): boolean {
  const { display, visibility } = styleOf(element);
  return (display !== 'none' && visibility === 'visible') || element instanceof SVGTitleElement;
}

// biome-ignore lint/performance/useDomNodeTextContent: the text as it is laid out is what is wanted
export const renderedText = (element: Element | null): string => (element as HTMLElement | null)?.innerText ?? '';

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Resolves just after the next frame is drawn, or soon if this page draws none. */
export const nextFrame = (): Promise<void> =>
  new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
