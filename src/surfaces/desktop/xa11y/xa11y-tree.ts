import type { Element } from '@crowecawcaw/xa11y';
import pTimeout from 'p-timeout';
import { areaOf, centreOf, moved } from '../../../core/geometry.ts';
import type { NodeState, Point } from '../../../core/screen.ts';
import { shorten } from '../../../util/text.ts';
import { type Scope, TEXT_LIMITS, type Tree, WIDGET_LIMITS, type Widget } from '../backend.ts';
import { gtk4Name } from '../gtk4-name.ts';
import { fieldOf } from './platform-quirks.ts';

const MAX_DEPTH = 80;
const LIST_MS = 3000;
const MAX_BORDER = 130;
/** GTK 3 calls the items of a closed menu visible, but puts them at the least 32-bit number. */
const NOWHERE = -(2 ** 29);

const ROLES: Record<string, string> = {
  button: 'button',
  check_box: 'checkbox',
  radio_button: 'radio',
  switch: 'switch',
  spin_button: 'spinbutton',
  slider: 'slider',
  combo_box: 'combobox',
  link: 'link',
  list: 'list',
  list_item: 'option',
  table: 'table',
  table_cell: 'cell',
  tree_item: 'treeitem',
  tab: 'tab',
  menu_bar: 'menubar',
  menu: 'menu',
  menu_item: 'menuitem',
  static_text: 'text',
  heading: 'heading',
  status: 'status',
  tooltip: 'tooltip',
  progress_bar: 'progressbar',
  web_area: 'region',
};
const FIELDS = new Set(['textbox', 'spinbutton']);
const LEAVES = new Set([...FIELDS, 'slider', 'progressbar']);
const INVOKED = new Set(['button', 'checkbox', 'radio', 'switch', 'link']);

function statesOf(element: Element, role: string): NodeState[] {
  const { editable = true, multiline = false, password = false } = fieldOf(element) ?? {};
  const states: [NodeState, boolean][] = [
    ['checked', element.checked === 'on'],
    ['mixed', element.checked === 'mixed'],
    ['selected', element.selected && role !== 'menuitem'],
    ['expanded', element.expanded === true],
    ['collapsed', element.expanded === false],
    ['disabled', !element.enabled],
    ['readonly', !editable],
    ['required', element.required],
    ['focused', element.focused],
    ['multiline', multiline],
    ['password', password],
    ['filled', password && Boolean(element.value)],
  ];
  return states.flatMap(([state, holds]) => (holds ? [state] : []));
}

function describe(element: Element, key: string, scope: Scope): Widget {
  const given = element.name?.trim() ?? '';
  const name = process.platform === 'linux' && element.role !== 'static_text' ? gtk4Name(given) : given;
  const field = fieldOf(element);
  const known = field ? 'textbox' : (ROLES[element.role] ?? 'generic');
  const role = known === 'menu' && name ? 'menuitem' : known;
  const states = statesOf(element, role);
  const value = element.value ?? element.numericValue?.toString();
  const widget: Widget = { key, handle: key, role, name, states, bounds: element.bounds ?? undefined, children: [] };
  if (role === 'text') widget.name ||= value ?? '';
  else if (role !== 'generic') widget.hint = element.description ?? undefined;
  if (role === 'combobox' && !value) Object.assign(widget, { name: '', value: name });
  else if ((LEAVES.has(role) || role === 'combobox') && value && !states.includes('password')) {
    widget.value = shorten(value, TEXT_LIMITS[scope]);
  }
  widget.editable = role === 'slider' || (FIELDS.has(role) && (field ?? element).editable);
  widget.invoked = INVOKED.has(role) && element.actions.includes('press');
  return widget;
}

function shift(widget: Widget, by: Point): void {
  widget.bounds &&= moved(widget.bounds, by);
  for (const child of widget.children) shift(child, by);
}

/** GTK 4 measures from the window's corner, not the desktop's. */
function placeContent({ bounds, children }: Widget): void {
  const content = children[0]?.bounds;
  if (process.platform !== 'linux' || !bounds || content?.x !== 0 || content.y !== 0) return;
  if (bounds.width - content.width > MAX_BORDER || bounds.height - content.height > MAX_BORDER) return;
  const [outer, inner] = [centreOf(bounds), centreOf(content)];
  for (const child of children) shift(child, { x: outer.x - inner.x, y: outer.y - inner.y });
}

/** `tooSlow` is a list whose rows did not come in time, which ended the reading. */
export type Reading = Tree & { tooSlow?: string | undefined };

/**
 * Reads a window and the menus that go with it, and notes each element in `elements` under its handle. xa11y gives all
 * of a list's rows or none, so the lists in `skipped` are left empty.
 */
export async function readTree(
  window: Element,
  menus: Element[],
  key: string,
  scope: Scope,
  elements: Map<string, Element>,
  skipped: string[],
): Promise<Reading> {
  let [room, cut, skipsList] = [WIDGET_LIMITS[scope], 0, false];
  let tooSlow: string | undefined;
  async function childrenOf(element: Element, place: string): Promise<Element[] | undefined> {
    if (tooSlow || skipped.includes(place)) return undefined;
    const children = element.children().catch(() => []);
    if (element.role !== 'list' && element.role !== 'table') return children;
    return pTimeout(children, { milliseconds: LIST_MS }).catch(() => {
      tooSlow = place;
      return undefined;
    });
  }
  async function visit(element: Element, place: string, floating: boolean, depth: number): Promise<Widget[]> {
    const { bounds, visible, role } = element;
    if (!visible || (bounds && bounds.x < NOWHERE) || role === 'scroll_bar') return [];
    if (floating && !(areaOf(bounds ?? undefined) > 0)) return [];
    if (room-- <= 0) {
      cut++;
      return [];
    }
    const widget = describe(element, place, scope);
    if (floating) widget.floating = true;
    elements.set(widget.handle, element);
    if (LEAVES.has(widget.role) || depth >= MAX_DEPTH) return [widget];
    const children = await childrenOf(element, place);
    if (!children) {
      skipsList = true;
      return [widget];
    }
    const ids = children.map(({ stableId }) => stableId);
    const opens = floating || widget.role === 'menu' || widget.role === 'menuitem';
    for (const [index, child] of children.entries()) {
      const list = widget.role === 'combobox' && (child.role === 'menu' || child.role === 'list');
      if (list) widget.options = (await child.children()).flatMap(({ name }) => name || []);
      // The list of a closed combobox lies at the desktop's corner.
      if (list && !child.bounds?.x && !child.bounds?.y) continue;
      const id = ids[index];
      const unique = id && ids.indexOf(id) === ids.lastIndexOf(id);
      // With no id of its own, a control is known by its place and its name, so that a newcomer there is another.
      const step = unique ? id : `${child.role}${index}${child.role === 'combo_box' ? '' : child.name}`;
      widget.children.push(...(await visit(child, `${place}/${step}`, opens || list, depth + 1)));
    }
    return [widget];
  }
  const [root] = await visit(window, key, false, 0);
  if (root) placeContent(root);
  for (const [index, menu] of menus.entries()) {
    root?.children.push(...(await visit(menu, `${key}/menu${index}`, menu.role !== 'menu_bar', 1)));
  }
  return { root, cut, skipsList, tooSlow };
}
