import { TRAIT } from '../hooks/channel.ts';
import { isAmbient, isAmbientText } from './ambient.ts';
import { askTraits } from './ask.ts';
import { Contrast } from './colours.ts';
import { areaItem, clickableItems, widgetItems } from './controls.ts';
import { childrenOf, classOf, closedRoots, shadowOf, squeeze, styleOf } from './dom.ts';
import { isDrawing } from './drawings.ts';
import { findEditors, panelsOf } from './editors.ts';
import { areaOf, type Box, boxOf, centreOf, heightOf, intersect, isVisibleSize } from './geometry.ts';
import { delegates, hintsOf, listensForRows } from './hints.ts';
import type { Item } from './item.ts';
import { iconMeaning } from './names.ts';
import { markContent } from './parts.ts';
import { explicitRole, inputBehind, isEditor, labelInPlaceOf, widgetRole } from './roles.ts';
import { clipInside, clipOf, inReadingOrder, type Scope, visibleText } from './scope.ts';
import { canScroll } from './scrolling.ts';

const SKIPPED = new Set('script style head template noscript defs option datalist title desc'.split(' '));
const CHILDLESS = new Set('input select textarea img canvas video audio progress meter'.split(' '));
const HEADINGS = new Set('h1 h2 h3 h4 h5 h6'.split(' '));
const DEADLINE_MS = 3000;
const WHOLE_PAGE_DEADLINE_MS = 20_000;
const MAX_DEPTH = 400;
/** More than a screen can hold. */
const MAX_ITEMS_IN_VIEW = 2500;
/** After this many siblings in a row below the view, the rest of a huge list is taken to lie there too. */
const MAX_BELOW_IN_A_ROW = 2000;

const arrivedLate = document.readyState !== 'loading';

/** One pass over what is drawn inside a box. */
export class Walk {
  readonly items: Item[] = [];
  /** Positioned boxes, which may lie over others. */
  readonly layers: { element: Element; box: Box }[] = [];
  readonly dialogs: Element[] = [];
  readonly shadowRoots: ShadowRoot[] = [];
  /** Elements that may have a closed shadow root that we do not hold yet. */
  readonly sealed: Element[] = [];
  /** Elements out of view, whose descendants were not visited. */
  readonly skipped: Element[] = [];
  /** How many elements were left when time ran out. */
  unvisited = 0;
  /** The first of those. */
  stoppedAt: Element | undefined;
  isTooDeep = false;
  readonly drawings: Box[] = [];
  readonly #contrast = new Contrast();
  readonly #endsAt: number;
  #flow = 0;
  #visits = 0;
  #belowInARow = 0;

  constructor(whole: boolean) {
    this.#endsAt = performance.now() + (whole ? WHOLE_PAGE_DEADLINE_MS : DEADLINE_MS);
  }

  visit(element: Element, outer: Scope): void {
    const tag = element.localName;
    if (SKIPPED.has(tag)) return;
    if (tag === 'body') findEditors(document);
    if (outer.depth > MAX_DEPTH) {
      this.isTooDeep = true;
      return;
    }
    if (
      this.unvisited ||
      (!outer.whole && this.items.length > MAX_ITEMS_IN_VIEW) ||
      (++this.#visits % 256 === 0 && performance.now() > this.#endsAt)
    ) {
      this.unvisited++;
      this.stoppedAt ??= element;
      return;
    }
    if (tag === 'br') return void this.#flow++;
    if (outer.inWidget && isOrnament(element, tag)) return;
    const rect = boxOf(element);
    this.#belowInARow = rect.top >= outer.view.bottom ? this.#belowInARow + 1 : 0;
    if (isOutOfView(element, rect, outer.view)) {
      if (element.firstElementChild || element.shadowRoot) this.skipped.push(element);
      return;
    }
    const style = styleOf(element);
    const { display, position } = style;
    if (display === 'none' || (Number(style.opacity) < 0.05 && !isDrawnByOthers(element))) return;
    const clip = clipOf(element, style, position, rect, outer);
    const box = intersect(rect, clip);
    const isShown = style.visibility === 'visible' && isVisibleSize(box);
    if (isShown && isDrawing(tag, box)) this.drawings.push(box);
    const breaksFlow = !display.startsWith('inline') && display !== 'contents' && !display.startsWith('ruby');
    if (breaksFlow) this.#flow++;
    if (isShown && position !== 'static' && (position !== 'relative' || style.zIndex !== 'auto')) {
      this.layers.push({ element, box });
    }
    const scope = { ...outer };
    scope.depth++;
    const overflows = display !== 'inline' && display !== 'contents' && style.overflow !== 'visible';
    clipInside(scope, element, overflows ? style : undefined, position, rect, clip);
    this.#visitBox(element, tag, style, isShown ? box : undefined, overflows, outer, scope);
    if (breaksFlow) this.#flow++;
  }

  #visitBox(
    element: Element,
    tag: string,
    style: CSSStyleDeclaration,
    box: Box | undefined,
    overflows: boolean,
    outer: Scope,
    scope: Scope,
  ): void {
    const explicit = explicitRole(element);
    const isCell = tag === 'td' || tag === 'th' || /^(\w*cell|\w+header)$/.test(explicit);
    if (tag === 'tr' || explicit === 'row') scope.row = box && heightOf(box) < 200 ? element : undefined;
    if (isCell) scope.cell = element;
    if (tag === 'pre') scope.inPre = true;
    if (HEADINGS.has(tag) || explicit === 'heading') scope.heading = Number(element.ariaLevel ?? tag[1]) || 2;
    if (box && (tag === 'dialog' || explicit.endsWith('dialog'))) this.dialogs.push(element);
    scope.ambient ||= isAmbient(element);
    scope.cursor = style.cursor;
    const place = box && { element, box, flow: this.#flow, row: scope.row, cell: scope.cell };
    if (tag === 'iframe' || tag === 'frame') {
      if (place) this.items.push({ ...place, kind: 'frame', node: { role: 'document', name: '' } });
      return;
    }

    const source = (tag === 'label' && inputBehind(element)) || element;
    const isDecoration = outer.inWidget && (explicit === 'presentation' || explicit === 'none');
    const role = isDecoration ? undefined : widgetRole(source);
    const isPlain = !role && !outer.inWidget && tag !== 'body' && tag !== 'html';
    const traits = (box && isPlain) || tag.includes('-') ? askTraits(element) : 0;
    if (mayBeSealed(element, tag, traits)) this.sealed.push(element);
    const hints = box && isPlain ? hintsOf(element, tag, explicit, traits, outer, scope) : undefined;
    scope.inWidget ||= Boolean(role) && role !== 'treeitem' && role !== 'combobox';
    const holdsRows = hints !== undefined && listensForRows(element, tag, hints);
    scope.tableListens ||= holdsRows;
    scope.delegated = hints !== undefined && (tag === 'tbody' || !holdsRows) && delegates(element, tag, hints);
    if (scope.row === element) scope.rowReacts = hints !== undefined && !hints.isTableRow;
    if (place && !role && tag !== 'html') {
      const scrolls = overflows && canScroll(element, style);
      const listens = traits & TRAIT.drop || classOf(element).includes('ui-droppable');
      const takesDrops = listens && areaOf(place.box) < innerWidth * innerHeight * 0.8;
      if (scrolls || (takesDrops && !hints?.draggable)) this.items.push(areaItem(place, scrolls));
    }

    const start = this.items.length;
    if (!CHILDLESS.has(tag) && !(role && isEditor(element))) this.#visitChildren(element, style, scope);
    if (role && (place ?? this.items[start])) {
      const content = this.items.splice(start);
      const at = place ?? { element, box: content[0]?.box ?? scope.clip, flow: this.#flow };
      this.items.push(...widgetItems(at, source, role, content));
    } else if (
      place &&
      hints &&
      !scope.delegated &&
      !holdsRows &&
      !this.items[start - 1]?.element.isSameNode(element)
    ) {
      for (const item of clickableItems(place, hints, this.items.splice(start))) this.items.push(item);
    }
    if (role) for (const panel of panelsOf(element)) this.visit(panel, { ...scope, inWidget: false });
    if (place && this.items.length > start) markContent(place, explicit, this.items, start);
    if (!place || this.items.length > start) return;
    const isIconCell = isCell && scope.row && element.firstElementChild;
    const name = isIconCell ? iconMeaning(element) : squeeze(describePicture(element, tag, explicit));
    if (name || (isCell && scope.row)) {
      this.items.push({ ...place, kind: 'text', isPicture: true, node: { role: 'text', name } });
    }
  }

  #visitChildren(element: Element, style: CSSStyleDeclaration, scope: Scope): void {
    const root = shadowOf(element);
    if (root) this.shadowRoots.push(root);
    if (root) findEditors(root);
    if (element.hasAttribute('hidden') && style.contentVisibility === 'hidden') return;
    const isFolded = element instanceof HTMLDetailsElement && !element.open;
    let isLegible: boolean | undefined;
    for (const child of inReadingOrder(element, childrenOf(element))) {
      if (child instanceof Element) {
        if (!isFolded || child.localName === 'summary') this.visit(child, scope);
        if (this.#belowInARow > MAX_BELOW_IN_A_ROW && element !== document.body) break;
      } else if (child instanceof Text && !isFolded && !this.unvisited) {
        const shown = visibleText(child, scope);
        const last = this.items.at(-1);
        if (!shown) {
          if (last?.kind === 'text' && last.flow === this.#flow) last.node.name += ' ';
          continue;
        }
        isLegible ??=
          style.visibility === 'visible' &&
          Number.parseFloat(style.fontSize) >= 4 &&
          !this.#contrast.hidesText(element, style, centreOf(shown.box));
        if (isLegible) this.#addText(child, element, shown, style, scope);
      }
    }
    this.#belowInARow = 0;
  }

  #addText(
    text: Text,
    element: Element,
    shown: { text: string; box: Box },
    style: CSSStyleDeclaration,
    scope: Scope,
  ): void {
    const keepsLines = shown.text.includes('\n') && style.whiteSpace.startsWith('pre');
    (keepsLines ? shown.text.split('\n') : [shown.text]).forEach((name, index) => {
      if (index) this.#flow++;
      if (!squeeze(name)) return;
      const node: Item['node'] = scope.heading
        ? { role: 'heading', name, level: scope.heading }
        : { role: 'text', name };
      if (scope.ambient || isAmbientText(element)) node.ambient = true;
      // The lines of one text share its box, so each gets a sliver of its own to stay a line of its own.
      const top = shown.box.top + index;
      const box = keepsLines ? { ...shown.box, top, bottom: top + 1 } : shown.box;
      this.items.push({
        kind: 'text',
        node,
        element,
        text,
        box,
        extent: shown.box,
        flow: this.#flow,
        row: scope.row,
        cell: scope.cell,
      });
    });
  }
}

function isOutOfView(element: Element, rect: Box, view: Box): boolean {
  if (rect.left === rect.right || rect.top === rect.bottom) return false;
  if (rect.top >= view.bottom || rect.left >= view.right) return true;
  if (rect.bottom <= view.top) return rect.top + element.scrollHeight <= view.top;
  return rect.right <= view.left && rect.left + element.scrollWidth <= view.left;
}

/** An icon inside a control gives no item, and pages have very many. The control's name is taken from it elsewhere. */
function isOrnament(element: Element, tag: string): boolean {
  const isEmpty = tag === 'svg' ? !element.textContent?.trim() : (tag === 'i' || tag === 'span') && !element.firstChild;
  return isEmpty && !element.hasAttribute('role') && !element.hasAttribute('contenteditable') && !shadowOf(element);
}

/** A transparent input that takes the clicks meant for the drawing under it. */
function isDrawnByOthers(element: Element): boolean {
  if (element instanceof HTMLSelectElement) return true;
  if (!(element instanceof HTMLInputElement)) return false;
  return element.type === 'range' || (/^(checkbox|radio|file)$/.test(element.type) && !labelInPlaceOf(element));
}

function mayBeSealed(element: Element, tag: string, traits: number): boolean {
  // The hooks miss a root that was written in the HTML, or made before they arrived.
  const isSuspect = traits & TRAIT.closedRoot || (tag.includes('-') && (arrivedLate || !element.firstChild));
  return Boolean(isSuspect) && !element.shadowRoot && !closedRoots.has(element);
}

function describePicture(element: Element, tag: string, role: string): string | null {
  if (tag === 'img') return element.getAttribute('alt');
  if (element instanceof HTMLProgressElement)
    return element.position < 0 ? null : `${Math.round(element.position * 100)}%`;
  return role === 'img' ? element.ariaLabel : null;
}
