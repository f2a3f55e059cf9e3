import { areaOf, bottomOf, centreOf, intersection } from '../../../core/geometry.ts';
import { type Bounds, holds } from '../../../core/screen.ts';
import type { Scope, Widget } from '../backend.ts';
import { readingOrder } from './reading-order.ts';

const TEXTS = new Set(['text', 'heading', 'status', 'tooltip']);
const SCROLLERS = new Set(['region', 'list', 'table', 'tree']);
const HOLDERS = new Set(['generic', 'menu', 'menubar', ...SCROLLERS]);
const OVERFLOW = 20;
const SLIVER = 4;

/** A widget that a person can see. */
export interface Listed {
  widget: Widget;
  kind: 'text' | 'control' | 'scroller';
  /** The part of it that shows. */
  box: Bounds | undefined;
  /** It is in the window's menu bar. */
  inBar: boolean;
  /** How it is printed beside the one before it, where their boxes do not decide that. */
  join?: 'cell' | 'none';
}

export const descendants = (widget: Widget): Widget[] =>
  widget.children.flatMap((child) => [child, ...descendants(child)]);

/** How far the content of a scrolling area reaches beyond it, in screens. */
function overflowOf({ role, bounds, children, beyond, flow }: Widget): Widget['beyond'] {
  if (beyond || flow || !bounds?.height || (role !== 'region' && role !== 'generic')) return beyond;
  const content = children
    .flatMap((child) => (role === 'region' && child.role === 'generic' ? [child, ...child.children] : [child]))
    .find((child) => !child.floating && (child.bounds?.height ?? 0) > bounds.height + OVERFLOW)?.bounds;
  if (!content || (role === 'generic' && bounds.height < 4 * OVERFLOW)) return undefined;
  const screens = (distance: number) => (distance > SLIVER ? distance / bounds.height : 0);
  return { above: screens(bounds.y - content.y), below: screens(bottomOf(content) - bottomOf(bounds)) };
}

const isLabel = (inner: Widget, outer: Widget) =>
  inner.role === 'text' || (inner.role === 'cell' && outer.role === 'cell');

/** A control with no name takes that of the labels inside it, or else its hint. */
function named(widget: Widget): Widget {
  if (widget.name) return widget;
  const inside = widget.role === 'combobox' ? [] : descendants(widget);
  const labels = inside.filter((inner) => isLabel(inner, widget) && inner.floating === widget.floating);
  const label = [...new Set(labels.flatMap(({ name }) => name.trim() || []))].join(' ');
  return { ...widget, name: label || (widget.hint !== widget.value && widget.hint) || '' };
}

/** Whether a control only wraps the real one, as a menu button does its toggle, or a combobox its text field. */
function wraps(widget: Widget): boolean {
  const inner = (role: string) => descendants(widget).some((child) => child.role === role && !child.floating);
  if (widget.opener) return false;
  if (widget.role === 'combobox') return !widget.options?.length && inner('textbox');
  return widget.role === 'button' && inner('button');
}

/** GTK 3 keeps a page inside its tab, where it would part that tab from the next. */
function tabsFirst(siblings: Widget[]): Widget[] {
  const pages = siblings.flatMap(({ role, children }) => (role === 'tab' ? children : []));
  return [...siblings.map((widget) => (widget.role === 'tab' ? { ...widget, children: [] } : widget)), ...pages];
}

/** Leaves out what open popups hide. While a menu is open, a click anywhere else would only close it. */
function inFront(listed: Listed[]): Listed[] {
  const floating = listed.filter(({ widget }) => widget.floating && widget.role !== 'tooltip');
  if (floating.some(({ widget }) => widget.role.startsWith('menuitem'))) {
    return [...listed.filter(({ widget, inBar }) => inBar && !widget.floating), ...floating];
  }
  const hidden = (box: Bounds) => floating.some((popup) => popup.box && holds(popup.box, centreOf(box)));
  return listed.filter(
    ({ widget, box }) =>
      widget.floating || widget.role === 'combobox' || widget.sheet || widget.flow || !box || !hidden(box),
  );
}

/** The texts and controls of a tree, in reading order. */
export function listWidgets(root: Widget, window: Bounds, scope: Scope): Listed[] {
  const listed: Listed[] = [];
  function visit(raw: Widget, outerClip: Bounds | undefined, inBar: boolean, owner?: Widget): void {
    const clip = raw.role === 'menubar' ? undefined : outerClip;
    const box = raw.bounds && (clip ? intersection(raw.bounds, clip) : raw.bounds);
    const isUnplaced = raw.paragraph !== undefined && !raw.bounds;
    const shows = scope === 'whole' || isUnplaced || (box !== undefined && Math.min(box.width, box.height) >= SLIVER);
    const beyond = overflowOf(raw);
    let widget = raw;
    if (HOLDERS.has(raw.role)) {
      const role = raw.role === 'generic' ? 'region' : raw.role;
      // A viewport overflows just as the pane around it does.
      const repeats = raw.role === 'generic' && listed.at(-1)?.widget.children.includes(raw);
      const scrolls = shows && !repeats && (raw.sheet || raw.flow || (beyond && beyond.above + beyond.below > 0));
      if (scrolls) listed.push({ widget: { ...raw, role, beyond }, kind: 'scroller', box, inBar });
    } else if (raw.paragraph) {
      if (shows && (raw.editable || raw.name))
        listed.push({ widget, kind: raw.editable ? 'control' : 'text', box, inBar });
    } else if (owner && isLabel(raw, owner) && owner.name.includes(raw.name.trim())) {
      return;
    } else if (TEXTS.has(raw.role) || raw.role === 'progressbar') {
      if (shows && (raw.name || raw.value)) listed.push({ widget, kind: 'text', box, inBar });
    } else if (!wraps(raw)) {
      widget = named(raw);
      const blank = !widget.name && !widget.value && !widget.editable;
      const idle =
        blank && (widget.role === 'textbox' || (widget.role === 'cell' && !widget.states.includes('checked')));
      if (shows && !idle) listed.push({ widget, kind: 'control', box, inBar });
    }
    const clips = (beyond || SCROLLERS.has(raw.role)) && areaOf(raw.bounds) > 0;
    if (clips && !shows) return;
    const inner = clips && scope === 'view' ? box : clip;
    const nextOwner = HOLDERS.has(raw.role) || raw.role === 'status' ? owner : widget;
    for (const child of tabsFirst(readingOrder(raw.children))) {
      const pops = child.floating && !raw.floating;
      const submenu = child.floating && raw.role === 'menuitem';
      visit(child, pops || submenu ? undefined : inner, inBar || raw.role === 'menubar', pops ? undefined : nextOwner);
    }
  }
  visit(root, scope === 'view' ? window : undefined, false);
  return scope === 'view' ? inFront(listed) : listed;
}
