import type { Bounds, Point } from '../../../core/screen.ts';
import { areaOf, intersection, moved } from '../../common/geometry.ts';
import { OPTIONS_SHOWN, type Scope, WIDGET_LIMITS, type Widget } from '../backend.ts';
import type { Accessible } from './accessible.ts';
import type { Application } from './applications.ts';
import { roleOf } from './atspi-roles.ts';
import { describeWidget } from './describe-widget.ts';
import { optionsOf, readAllRows, rowsInView } from './long-list.ts';

const MAX_DEPTH = 80;
const LISTS = new Set(['list', 'table', 'tree']);
const SCROLLERS = new Set(['scrollpane', 'region', ...LISTS]);
/** What these hold, once they have a name, is only their own label and icon. */
const LEAVES = new Set(['button', 'checkbox', 'radio', 'switch', 'link', 'text', 'cell', 'columnheader', 'icon']);
const ALWAYS_LEAVES = new Set(['textbox', 'spinbutton', 'slider', 'progressbar']);

interface WalkSetup {
  application: Application;
  scope: Scope;
  sought: string | undefined;
  popups: Bounds[];
  toDesktop(extents: Bounds): Bounds;
}

interface Place {
  floating: boolean;
  depth: number;
  /** The box of the nearest scrolling container. */
  clip?: Bounds | undefined;
  /** From where the toolkit says that a widget is to where it is. */
  shift?: Point | undefined;
  /** It is what a scroll pane scrolls. */
  viewport?: boolean;
  key?: string;
}

/** A widget keeps its role, so each is asked once. */
const knownRoles = new WeakMap<Application, Map<string, string>>();

/** One reading of a tree. Siblings are asked at the same time, and nothing that is hidden is entered. */
export class TreeWalk {
  cut = 0;
  private readonly setup: WalkSetup;
  private readonly roles: Map<string, string>;
  private readonly seen = new Set<string>();
  private room: number;

  constructor(setup: WalkSetup) {
    this.setup = setup;
    this.room = WIDGET_LIMITS[setup.scope];
    const known = knownRoles.get(setup.application);
    this.roles = known && known.size < WIDGET_LIMITS.whole ? known : new Map();
    knownRoles.set(setup.application, this.roles);
  }

  read(accessible: Accessible, floating: boolean): Promise<Widget | undefined> {
    return this.visit(accessible, { floating, depth: 0 });
  }

  private async visit(accessible: Accessible, place: Place): Promise<Widget | undefined> {
    const { application, scope, popups, toDesktop } = this.setup;
    const { handle } = accessible;
    if (this.seen.has(handle) || this.roles.get(handle) === 'none') return undefined;
    const is = await accessible.states();
    // GTK 4 marks only its windows as showing, and GTK 3 drops the mark from a viewport that is scrolled.
    const showing = is('visible') && (is('showing') || application.toolkit === 'gtk4' || place.viewport === true);
    const wanted = scope === 'whole' && place.clip && !place.floating ? is('visible') : showing;
    if (!wanted || this.take(1) === 0) return undefined;

    const [role, extents] = await Promise.all([this.roleOf(accessible), accessible.extents()]);
    const reported = extents && toDesktop(extents);
    const popover = reported && this.popoverShift(role, reported);
    const shift = popover ?? place.shift;
    const bounds = reported && shift ? moved(reported, shift) : reported;
    const floating = place.floating || popover !== undefined;
    const meets = (box: Bounds) => bounds && intersection(box, bounds);
    if (role === 'none' || (role === 'icon' && !is('selectable')) || this.seen.has(handle)) return undefined;
    if (floating && scope === 'view' && !popups.some(meets)) return undefined;
    if (scope === 'view' && !popover && place.clip && areaOf(bounds) > 0 && !meets(place.clip)) return undefined;
    this.seen.add(handle);

    const described = describeWidget(accessible, { role, is, extents, scope, toolkit: application.toolkit });
    const widget: Widget = { key: place.key ?? handle, handle, role, name: '', states: [], bounds, children: [] };
    if (floating) widget.floating = true;
    const enter = async () => {
      if (ALWAYS_LEAVES.has(role) || place.depth >= MAX_DEPTH) return;
      // A GTK 4 button holds its popover.
      const mayPop = application.toolkit === 'gtk4' && popups.length > 0;
      if (LEAVES.has(role) && !mayPop && (await described).leaf) return;
      const opens = role === 'menu' || role === 'menuitem';
      if (opens && popups.length === 0) return;
      const clip = SCROLLERS.has(role) ? bounds : opens || popover ? undefined : place.clip;
      const inside = { floating: floating || opens, depth: place.depth + 1, clip, shift };
      if (role === 'combobox') await this.enterCombobox(accessible, widget, inside);
      else if (LISTS.has(role) || is('managesDescendants')) await this.enterList(accessible, extents, widget, inside);
      else
        await this.enter(await accessible.children(), widget, () => ({ ...inside, viewport: role === 'scrollpane' }));
    };
    const [{ facts }] = await Promise.all([described, enter()]);
    return Object.assign(widget, facts);
  }

  private async enter(children: (Accessible | undefined)[], parent: Widget, place: (index: number) => Place) {
    const widgets = await Promise.all(children.map((child, index) => child && this.visit(child, place(index))));
    parent.children.push(...widgets.filter((widget) => widget !== undefined));
    return widgets;
  }

  private async enterCombobox(combobox: Accessible, widget: Widget, inside: Place): Promise<void> {
    for (const child of await combobox.children()) {
      const floating = ['menu', 'list'].includes(await this.roleOf(child));
      if (floating) Object.assign(widget, await optionsOf(child, OPTIONS_SHOWN));
      if (floating && this.setup.popups.length === 0) continue;
      await this.enter([child], widget, () => (floating ? { floating, depth: inside.depth } : inside));
    }
  }

  private async enterList(list: Accessible, extents: Bounds | undefined, widget: Widget, inside: Place) {
    const count = await list.childCount();
    const { indexes, long } = await rowsInView(list, extents, count);
    if (long && this.setup.scope === 'whole') {
      const limit = this.take(count);
      widget.children = await readAllRows(list, widget.key, limit, this.setup.sought);
      this.cut += Math.max(0, limit - widget.children.length);
      return;
    }
    const children = await Promise.all(indexes.map((index) => list.child(index)));
    // Toolkits make a row's object when asked and drop it later, so its place is what lasts.
    const rows = await this.enter(children, widget, (at) => ({ ...inside, key: `${widget.key}#${indexes[at]}` }));
    const shown = indexes.filter((_, at) => rows[at]?.bounds && !rows[at].role.endsWith('header'));
    const headers = rows.filter((row) => row?.role === 'columnheader').length;
    const [first = 0, last = count - 1] = [shown[0], shown.at(-1)];
    const page = last - first + 1;
    const above = first - headers > 1 || (headers === 0 && first > 0) ? (first - headers) / page : 0;
    if (page > 0) widget.beyond = { above, below: (count - 1 - last) / page };
  }

  /** GTK 4 reports a popover at its button's corner. The popup window of the same size tells where it is. */
  private popoverShift(role: string, { x, y, width, height }: Bounds): Point | undefined {
    if (this.setup.application.toolkit !== 'gtk4' || (role !== 'menu' && role !== 'generic')) return undefined;
    const popup = this.setup.popups.find((box) => Math.abs(box.width - width) + Math.abs(box.height - height) <= 2);
    return popup && { x: popup.x - x, y: popup.y - y };
  }

  private async roleOf(accessible: Accessible): Promise<string> {
    const role = this.roles.get(accessible.handle) ?? roleOf(await accessible.call('Accessible', 'GetRole'));
    this.roles.set(accessible.handle, role);
    return role;
  }

  /** How many of so many more widgets fit under the limit. */
  private take(count: number): number {
    const taken = Math.min(count, this.room);
    this.room -= taken;
    this.cut += count - taken;
    return taken;
  }
}
