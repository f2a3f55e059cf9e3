import { areaOf, intersection, moved, union } from '../../../core/geometry.ts';
import type { Bounds, Screen } from '../../../core/screen.ts';
import type { Backend, DesktopWindow, Widget } from '../backend.ts';
import type { CellPlace } from '../sheet/sheet.ts';
import type { ControlIds } from './control-ids.ts';
import { listSheet } from './list-sheet.ts';
import { descendants, type Listed, listWidgets } from './list-widgets.ts';
import { otherWindowsFact } from './other-windows.ts';
import { screenNodes } from './screen-nodes.ts';

const MAX_NODES = 400;
const DRAWING_SHARE = 0.25;

/** One look at the desktop: the screen, and what lies behind it. */
export interface Snapshot {
  screen: Screen;
  window?: DesktopWindow;
  /** The part of the desktop that a screenshot shows: the window with its popups. */
  view?: Bounds;
  listed: Listed[];
  /** The program tells nothing about the window. */
  opaque?: boolean;
  /** The program did not answer. */
  frozen?: boolean;
  /** How many more windows the program counts than the desktop does. It changes while one opens or closes. */
  unmapped?: number;
  isStale?: boolean | undefined;
}

export const largestScroller = (listed: Listed[]): Listed | undefined =>
  listed.filter(({ widget }) => widget.beyond).sort((a, b) => areaOf(b.box) - areaOf(a.box))[0];

export const NO_WINDOW: Snapshot = {
  screen: { kind: 'Window', title: '', location: '', facts: ['none is open'], nodes: [] },
  listed: [],
};

/** Toolkits give a canvas no role of its own that can be relied on: it is a large widget with nothing in it. */
const drawingsIn = (root: Widget, window: Bounds): Bounds[] =>
  descendants(root)
    .filter(({ role, children }) => role === 'generic' && children.length === 0)
    .flatMap(({ bounds }) => (bounds && intersection(bounds, window)) ?? [])
    .filter((box) => areaOf(box) >= areaOf(window) * DRAWING_SHARE);

export async function takeSnapshot(
  backend: Backend,
  window: DesktopWindow,
  others: DesktopWindow[],
  ids: ControlIds,
  namedIn: (table: Widget) => CellPlace[],
): Promise<Snapshot> {
  const { root, cut, windows, skipsList, unreadMenu, isStale } = await backend.read(window, 'view');
  const widgets = root && !unreadMenu ? listWidgets(root, window.bounds, 'view') : [];
  // Beside a sheet, buttons that cannot be used give up their room to cells.
  const hasSheet = widgets.some(({ widget }) => widget.sheet);
  const kept = widgets.filter(
    ({ widget }) => !(hasSheet && widget.role === 'button' && widget.states.includes('disabled')),
  );
  const expanded = kept.map((item) =>
    item.widget.sheet ? listSheet(item, item.widget.sheet, namedIn(item.widget)) : item,
  );
  const all = (await Promise.all(expanded)).flat();
  const whole = all.reduce(
    (box, item) => (item.box ? union(box, item.box) : box),
    union(window.bounds, unreadMenu ?? window.bounds),
  );
  const view = await backend.onScreen(whole);
  const listed = all.slice(0, MAX_NODES).map((item) => ({
    ...item,
    box: item.box && ((view && intersection(item.box, view)) ?? item.box),
  }));
  const screen: Screen = {
    kind: 'Window',
    title: window.title,
    location: window.program,
    facts: [
      ...(root ? [] : ['no accessibility tree']),
      ...(skipsList ? ['a list is too long to read'] : []),
      ...(unreadMenu ? ['its menu has no accessibility tree'] : []),
      ...otherWindowsFact(others),
    ],
    nodes: screenNodes(listed, ids, view ?? whole),
    ...largestScroller(listed)?.widget.beyond,
  };
  if (!root || (!unreadMenu && (skipsList || all.length === 0))) screen.drawn = true;
  else {
    const { x, y } = view ?? whole;
    const drawings = (unreadMenu ? [unreadMenu] : drawingsIn(root, window.bounds)).map((box) =>
      moved(box, { x: -x, y: -y }),
    );
    if (drawings.length > 0) Object.assign(screen, { drawn: true, drawings });
  }
  const left = cut + all.length - listed.length;
  if (left > 0) screen.cut = left;
  if (unreadMenu || listed.some(({ widget }) => widget.floating && widget.role.startsWith('menuitem'))) {
    screen.front = { kind: 'overlay', text: 'menu' };
  } else if (window.dialog) screen.front = { kind: 'dialog', text: window.title };
  if (screen.drawn && all.length > 0 && !skipsList && !screen.front) {
    screen.facts?.unshift('a large view lists nothing (if it shows files, switch it to a list)');
  }
  const unmapped = windows === undefined ? 0 : windows - 1 - others.filter(({ pid }) => pid === window.pid).length;
  return { screen, window, view, listed, opaque: !root, unmapped, isStale };
}
