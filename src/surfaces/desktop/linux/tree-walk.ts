import { areaOf, intersection, moved } from '../../../core/geometry.ts';
import type { Bounds, Point } from '../../../core/screen.ts';
import { OPTIONS_SHOWN, type Scope, WIDGET_LIMITS, type Widget } from '../backend.ts';
import type { Accessible } from './accessible.ts';
import type { Application } from './applications.ts';
import { roleOf } from './atspi-roles.ts';
import { describeWidget } from './describe-widget.ts';
import { optionsOf, readAllRows, rowsInView } from './long-list.ts';
import { Embedding } from './office/embedding.ts';
import { OfficeParts } from './office/office-parts.ts';

const MAX_DEPTH = 80;
const LISTS = new Set(['list', 'table', 'tree']);
const SCROLLERS = new Set(['scrollpane', 'region', 'page', ...LISTS]);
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
  parent?: Accessible;
  siblings?: Accessible[];
  /** LibreOffice's own pane, while the walk is among the widgets that it draws there. */
  embedding?: Embedding | undefined;
  /** It lies in one of that pane's toolbars, or is an item of one. */
  toolbar?: 'item' | 'inside' | undefined;
  /** The name of the item or toolbar around it, for a widget that has none. */
  title?: string | undefined;
  onPage?: 'body' | 'table' | undefined;
}

/** A widget keeps its role and its maker, so each is asked once. */
const knownRoles = new WeakMap<Application, Map<string, string>>();

/** One reading of a tree. Siblings are asked at the same time, and nothing that is hidden is entered. */
export class TreeWalk {
  cut = 0;
  isStale = false;
  private readonly setup: WalkSetup;
  private readonly roles: Map<string, string>;
  private readonly seen = new Set<string>();
  private readonly office = new OfficeParts();
  private room: number;

  constructor(setup: WalkSetup) {
    this.setup = setup;
    this.room = WIDGET_LIMITS[setup.scope];
    const known = knownRoles.get(setup.application);
    this.roles = known && known.size < WIDGET_LIMITS.whole ? known : new Map();
    knownRoles.set(setup.application, this.roles);
  }

  async read(accessible: Accessible, floating: boolean): Promise<Widget | undefined> {
    const root = await this.visit(accessible, { floating, depth: 0 });
    if (root && !floating) this.office.finish(root);
    return root;
  }

  private async visit(accessible: Accessible, place: Place): Promise<Widget | undefined> {
    const { application, scope, popups, toDesktop } = this.setup;
    const { handle } = accessible;
    if (this.seen.has(handle) || this.roles.get(handle) === 'none') return undefined;
    const is = await accessible.states();
    if (place.toolbar && is('defunct')) await this.office.readFormulaBar(accessible);
    // GTK 4 marks only its windows as showing, and GTK 3 drops the mark from a viewport that is scrolled.
    const showing = is('visible') && (is('showing') || application.toolkit === 'gtk4' || place.viewport === true);
    // A page has in its tree only what is in view.
    const wanted = place.onPage || (scope === 'whole' && place.clip && !place.floating) ? is('visible') : showing;
    if (!wanted || this.take(1) === 0) return undefined;

    const [role, extents, isGtk] = await Promise.all([
      this.roleOf(accessible),
      accessible.extents(),
      place.embedding && this.isGtk(accessible),
    ]);
    // LibreOffice keeps a menu bar of its own, with no height, beside the one that GTK draws for it.
    if (role === 'menubar' && place.embedding && !extents?.height) return undefined;
    const hosted = role === 'rootpane' && place.parent ? await Embedding.of(place.parent, accessible) : undefined;
    const embedding = hosted ?? (isGtk ? undefined : place.embedding);
    const locate = (box: Bounds) => toDesktop(embedding ? moved(box, embedding.shift) : box);
    const reported = extents && locate(extents);
    const popover = reported && this.popoverShift(role, reported);
    const shift = popover ?? place.shift;
    const bounds = reported && shift ? moved(reported, shift) : reported;
    const floating = place.floating || popover !== undefined;
    const meets = (box: Bounds) => bounds && intersection(box, bounds);
    if (role === 'none' || (role === 'icon' && !is('selectable')) || this.seen.has(handle)) return undefined;
    if (floating && scope === 'view' && !popups.some(meets)) return undefined;
    if (scope === 'view' && !popover && !place.onPage && place.clip && areaOf(bounds) > 0 && !meets(place.clip))
      return undefined;
    this.seen.add(handle);

    const described = describeWidget(accessible, {
      role,
      is,
      extents,
      scope,
      toolkit: application.toolkit,
      isOffice: Boolean(embedding),
      onPage: place.onPage,
    });
    const widget: Widget = { key: place.key ?? handle, handle, role, name: '', states: [], bounds, children: [] };
    if (floating) widget.floating = true;
    if (embedding && !place.onPage) widget.confirm = () => embedding.confirms(accessible);
    let isDropDown = false;
    const enter = async () => {
      if (ALWAYS_LEAVES.has(role) || place.depth >= MAX_DEPTH) return;
      if (place.onPage && (role === 'paragraph' || role === 'heading')) return;
      // A GTK 4 button holds its popover.
      const mayPop = application.toolkit === 'gtk4' && popups.length > 0;
      if (LEAVES.has(role) && !mayPop && (await described).leaf) return;
      const opens = role === 'menu' || role === 'menuitem';
      if (opens && popups.length === 0) return;
      const clip = SCROLLERS.has(role) ? bounds : opens || popover ? undefined : place.clip;
      const isPage = role === 'page' && embedding !== undefined;
      const onPage = isPage ? 'body' : place.onPage && (role === 'table' ? 'table' : place.onPage);
      const toolbar = role === 'toolbar' && embedding ? 'item' : place.toolbar && 'inside';
      const inside: Place = {
        floating: floating || opens,
        depth: place.depth + 1,
        clip,
        shift,
        embedding,
        toolbar,
        onPage,
      };
      if (role === 'combobox') return this.enterCombobox(accessible, widget, inside);
      const isSheet = role === 'spreadsheet' && embedding !== undefined;
      if (!onPage && !isSheet && (LISTS.has(role) || is('managesDescendants'))) {
        return this.enterList(accessible, extents, widget, inside);
      }
      const { siblings: around = [] } = place;
      const siblings = await (isSheet
        ? this.office.readSheet(accessible, widget, around, locate)
        : accessible.children());
      const isTitled = place.toolbar === 'item' || (role === 'toolbar' && siblings.length === 1);
      const title = isTitled ? await accessible.name() : place.title;
      const viewport = role === 'scrollpane';
      const shown = await this.enter(siblings, widget, () => ({
        ...inside,
        viewport,
        parent: accessible,
        siblings,
        title,
      }));
      if (isPage) await this.office.readPage(accessible, widget, around, extents?.height ?? 0);
      const middle = siblings.length === 3 && !shown[1] && shown[2]?.role === 'button' ? siblings[1] : undefined;
      isDropDown = middle !== undefined && (await this.roleOf(middle)) === 'combobox';
    };
    const [{ facts }] = await Promise.all([described, enter()]);
    Object.assign(widget, facts);
    if (role === 'toggle') widget.hint ||= place.title;
    if (isDropDown) Object.assign(widget, this.office.asDropDown(widget, place.title ?? '', Boolean(place.toolbar)));
    // Writer gives no place for what was asked about while it was out of view, until it scrolls again.
    if (place.onPage && extents?.width === 1 && extents.height === 1) [widget.bounds, this.isStale] = [undefined, true];
    return widget;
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
    const [first = 0, last = count - 1] = [shown[0], shown.at(-1)];
    // Headers that are hidden are among the children too.
    const before = children.filter((_, at) => (indexes[at] ?? 0) < first);
    const roles = await Promise.all(before.map((child) => child && this.roleOf(child)));
    const headers = roles.filter((role) => role === 'columnheader').length;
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
    // A style turns one of these into the other.
    if (role !== 'paragraph' && role !== 'heading') this.roles.set(accessible.handle, role);
    return role;
  }

  private async isGtk(accessible: Accessible): Promise<boolean> {
    const key = `maker of ${accessible.handle}`;
    const maker = this.roles.get(key) ?? ((await accessible.isGtk()) ? 'gtk' : 'program');
    this.roles.set(key, maker);
    return maker === 'gtk';
  }

  /** How many of so many more widgets fit under the limit. */
  private take(count: number): number {
    const taken = Math.min(count, this.room);
    this.room -= taken;
    this.cut += count - taken;
    return taken;
  }
}
