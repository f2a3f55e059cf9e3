import type { Screen, ScreenNode } from '../../../core/screen.ts';
import { shorten } from '../../../util/text.ts';
import { watchChanges } from './ambient.ts';
import { frontOf, uncovered } from './cover.ts';
import { fieldValue } from './describe.ts';
import { closest, elementAt, encloses, isFixed, pageScroller, shadowOf, styleOf, viewport } from './dom.ts';
import { withoutEditorFrames } from './editor-frames.ts';
import { contentBoxOf, type FramePlace } from './frames.ts';
import { areaOf, type Box, boxOf, heightOf, intersect, isVisibleSize, pointsIn, widthOf } from './geometry.ts';
import { elementWith, keysFor } from './identity.ts';
import type { Item } from './item.ts';
import { foldRuns, intoLines, thinCells, withoutEmptyAreas, withoutSkins } from './lines.ts';
import { linkAround, markDestinations } from './links.ts';
import { nameControls } from './nearby-names.ts';
import { rootScope, wholePage } from './scope.ts';
import { roomAround, windowScrolls } from './scrolling.ts';
import { selectControls, withinReach } from './seek.ts';
import { virtualLists } from './virtual-lists.ts';
import { Walk } from './walk.ts';

/** How many elements out of view are searched for one that is pinned in view. */
const STRAY_SEARCH = 400;

export interface SeenNode extends ScreenNode {
  /** A control's or a frame's key in this document. */
  key?: number;
  /** Equal for links that lead to the same address. */
  destination?: string;
  /** A link's address, where the view asks for those. */
  href?: string;
  frame?: FramePlace & { clip: Box; isPartlyCovered: boolean };
}

export interface Seen extends Pick<Screen, 'title' | 'front' | 'above' | 'below'> {
  drawings: Box[];
  nodes: SeenNode[];
  /** How many elements may hide a closed shadow root. Hand those over and look again. */
  sealed: number;
  unvisited: number;
  /** Where a walk of the whole page ran out of time: its last text, and the share of the elements before that. */
  stop?: { text: string; share: number } | undefined;
  isTooDeep: boolean;
  /** Of a whole page: a list in it holds only the rows in view. */
  isVirtual: boolean;
  scrollsSideways: boolean;
}

/** What the latest look found. */
export const latest = {
  items: [] as Item[],
  /** The items of the latest look that was not at the whole page. */
  inView: [] as Item[],
  sealed: [] as Element[],
  shadowRoots: [] as ShadowRoot[],
  clip: undefined as Box | undefined,
};

const isLoose = ({ position }: CSSStyleDeclaration): boolean => position === 'fixed' || position === 'absolute';

/** Elements that are drawn in view although an ancestor is not: pinned bars, pop-ups and dialogs. */
function straysOf(skipped: Element[], view: Box): Element[] {
  const strays: Element[] = [];
  const queue = [...skipped];
  let budget = STRAY_SEARCH;
  for (const parent of queue) {
    for (
      let child = (shadowOf(parent) ?? parent).firstElementChild;
      child && budget > 0;
      child = child.nextElementSibling
    ) {
      budget--;
      // A style costs a quarter of what a box does.
      const style = styleOf(child);
      if (style.display === 'none') continue;
      if (isLoose(style) && isVisibleSize(intersect(boxOf(child), view))) strays.push(child);
      else queue.push(child);
    }
  }
  if (budget <= 0) {
    const roots = new Set(skipped);
    for (const point of pointsIn(view)) {
      const pinned = closest(elementAt(point), isFixed);
      const isNew = pinned && !strays.some((stray) => encloses(stray, pinned));
      if (isNew && closest(pinned, (element) => roots.has(element))) strays.push(pinned);
    }
  }
  return strays.filter((stray) => stray.checkVisibility({ opacityProperty: true }));
}

function seenNode(item: Item, key: number | undefined): SeenNode {
  const { node, extent: box = item.box } = item;
  const seen: SeenNode = node;
  if (!node.states?.length) delete node.states;
  const [x, y] = [Math.round(box.left), Math.round(box.top)];
  seen.bounds = { x, y, width: Math.round(widthOf(box)), height: Math.round(heightOf(box)) };
  if (key !== undefined) seen.key = key;
  if (item.destination) seen.destination = item.destination;
  if (item.kind === 'frame')
    seen.frame = { ...contentBoxOf(item.element), clip: box, isPartlyCovered: !!item.isPartlyCovered };
  return seen;
}

function readOut({ kind, element, node }: Item): void {
  if (kind !== 'control') return;
  const href = linkAround(element)?.href;
  if (href) (node as SeenNode).href = href;
  if (node.value && node.states?.includes('partial')) node.value = fieldValue(element);
}

function stopOf(element: Element, items: Item[]): Seen['stop'] {
  const all = [...document.querySelectorAll('*')];
  const inDocument = closest(element, (one) => one.getRootNode() === document) ?? element;
  const text = items.findLast(({ node }) => node.name)?.node.name ?? document.title;
  return { text: shorten(text, 80), share: all.indexOf(inDocument) / all.length };
}

/** The page, or in an app whose window stays still, the pane that fills it. */
function mainScroller(): Element {
  const panes = latest.items.filter((item) => item.node.states?.includes('scrollable'));
  const [largest] = panes.sort((a, b) => areaOf(b.box) - areaOf(a.box));
  const fills = largest && areaOf(largest.box) > areaOf(viewport()) * 0.4;
  return fills && !windowScrolls('y') ? largest.element : pageScroller();
}

export interface View {
  clip?: Box | undefined;
  whole?: boolean;
  /** Controls get keys. Reading a whole page needs none. */
  keyed?: boolean;
  /** A control is being looked for: only what can be reached counts, and what fits `css` is marked. */
  seek?: { css?: string | undefined };
  /** The page is being read: links come with their addresses, and fields with all that they hold. */
  reading?: boolean;
}

/** What shows in this document: inside `clip` for a frame, or with `whole`, wherever it is scrolled to. */
export function look({ clip, whole = false, seek, keyed = !whole || Boolean(seek), reading }: View): Seen {
  const view = whole ? wholePage() : intersect(viewport(), clip ?? viewport());
  const walk = new Walk(whole);
  const scope = rootScope(view, whole);
  if (document.documentElement) walk.visit(document.documentElement, scope);
  if (!whole) for (const stray of straysOf(walk.skipped, view)) walk.visit(stray, scope);
  for (const root of [document, ...walk.shadowRoots]) watchChanges(root);
  const shown = seek ? withinReach(walk.items) : whole ? walk.items : uncovered(walk);
  const front = whole ? undefined : frontOf(walk, shown);
  const named = withoutEmptyAreas(nameControls(thinCells(withoutSkins(withoutEditorFrames(shown)))));
  const items = intoLines(seek ? named : foldRuns(named));
  if (seek?.css !== undefined) selectControls(items, seek.css, [document, ...walk.shadowRoots]);
  if (keyed) markDestinations(items);
  if (reading) for (const item of items) readOut(item);
  if (clip && windowScrolls('y')) {
    const node: ScreenNode = { role: 'document', name: document.title, states: ['scrollable'] };
    items.unshift({ kind: 'control', isArea: true, element: pageScroller(), box: view, flow: -1, node });
  }
  Object.assign(
    latest,
    { items, sealed: walk.sealed, shadowRoots: walk.shadowRoots },
    whole ? {} : { clip, inView: items },
  );
  const keys = keysFor(keyed ? items : items.map((item) => (item.kind === 'frame' ? item : { ...item, kind: 'text' })));
  return {
    title: document.title,
    nodes: items.map((item, index) => seenNode(item, keys[index])),
    ...(front && { front }),
    ...(document.documentElement && roomAround(mainScroller())),
    sealed: walk.sealed.length,
    unvisited: walk.unvisited,
    stop: whole && walk.stoppedAt ? stopOf(walk.stoppedAt, items) : undefined,
    isTooDeep: walk.isTooDeep,
    isVirtual: whole && virtualLists(items).length > 0,
    drawings: walk.drawings,
    scrollsSideways: windowScrolls('x'),
  };
}

/** The control with this key, or the one that was drawn again exactly in its place. */
export function resolve(key: number): Element | undefined {
  if (!elementWith(key)) look({ clip: latest.clip });
  return elementWith(key);
}
