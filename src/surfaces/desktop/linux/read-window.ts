import { centreOf } from '../../../core/geometry.ts';
import { type Bounds, holds } from '../../../core/screen.ts';
import type { DesktopWindow, Scope, Tree, Widget } from '../backend.ts';
import type { Application } from './applications.ts';
import { placeWindow } from './place-window.ts';
import { TreeWalk } from './tree-walk.ts';
import type { Popup } from './x-windows.ts';

interface WindowShape {
  outlines: Bounds[];
  popups: Popup[];
}

const holdsPopup = ({ floating, children }: Widget): boolean => floating === true || children.some(holdsPopup);

/** Finds the window among its program's top-level widgets, and reads it with the program's open popups. */
export async function readWindow(
  application: Application,
  window: DesktopWindow,
  { outlines, popups }: WindowShape,
  scope: Scope,
  sought?: string,
): Promise<Tree> {
  const described = (await application.root.children()).map(async (accessible) => {
    const [name, is, extents] = await Promise.all([accessible.name(), accessible.states(), accessible.extents()]);
    if (!extents || !is('visible')) return [];
    const placement = placeWindow(extents, outlines);
    const inPlace = outlines.some(({ x, y }) => x === extents.x && y === extents.y);
    const clues = [placement.misfit <= 2, name === window.title, is('active') === window.active, inPlace];
    return [
      {
        accessible,
        extents,
        placement,
        shown: is('showing'),
        score: clues.filter(Boolean).length - placement.misfit / 100,
      },
    ];
  });
  const [frame, ...others] = (await Promise.all(described)).flat().sort((a, b) => b.score - a.score);
  if (!frame) return { cut: 0 };

  const { toDesktop } = frame.placement;
  const walk = new TreeWalk({ application, scope, sought, popups, toDesktop });
  const root = await walk.read(frame.accessible, false);
  let windows = 1;
  for (const { accessible, extents, shown } of others) {
    const box = toDesktop(extents);
    if (popups.some((popup) => holds(popup, centreOf(box)) && box.width <= popup.width + 2)) {
      const popup = await walk.read(accessible, true);
      if (popup) root?.children.push(popup);
    } else if (shown) windows++;
  }
  const unread = application.toolkit === 'qt' && root && !holdsPopup(root);
  return {
    root,
    cut: walk.cut,
    isStale: walk.isStale,
    windows,
    unreadMenu: unread ? popups.find(({ menu }) => menu) : undefined,
  };
}
