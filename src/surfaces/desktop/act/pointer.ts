import { centreOf } from '../../../core/geometry.ts';
import { holds, type Point } from '../../../core/screen.ts';
import type { Click } from '../../common/driver.ts';
import type { Desktop } from '../desktop.ts';
import { fault } from '../faults.ts';
import type { Listed } from '../see/list-widgets.ts';
import { toDesktop, toPicture } from '../see/picture.ts';

// Every point here is a pixel of the screenshot.

const OPENS_DIALOG = /(?:…|\.\.\.)\s*$/;
const PASTES = /^paste\b/i;
const TOOLTIP_MS = 750;
const CHECK_BOX_REACH = 24;

/** Where on the desktop a point lies, once it is sure that the pointer would meet the window there. */
export async function aim(desktop: Desktop, point: Point): Promise<Point> {
  const window = await desktop.front();
  const { view = { ...window.bounds, width: 0, height: 0 } } = desktop.snapshot;
  const place = toDesktop(point, view);
  if (!holds(view, place)) throw fault('outside', { ...point, width: view.width, height: view.height });
  if (!(await desktop.backend.reaches(window, place))) throw fault('covered');
  return place;
}

export function pointOn(desktop: Desktop, { widget, box }: Listed): Point {
  const { view } = desktop.snapshot;
  if (!box || !view || !holds(view, centreOf(box))) throw fault('off-screen');
  // Qt stretches these across a form, but takes a click only on the mark and its label.
  const marked = widget.role === 'checkbox' || widget.role === 'radio';
  return centreOf(toPicture(marked ? { ...box, width: Math.min(box.width, CHECK_BOX_REACH) } : box, view));
}

/** As `pointOn`, once the program has confirmed that the control lies there. */
export async function surePointOn(desktop: Desktop, target: Listed): Promise<Point> {
  const point = pointOn(desktop, target);
  if ((await target.widget.confirm?.()) === false) throw fault('misplaced', { name: target.widget.name });
  return point;
}

/** `newWindow` waits longer, for a window that the click is expected to open. */
export async function clickAt(
  desktop: Desktop,
  point: Point,
  click: Click = {},
  newWindow = false,
): Promise<undefined> {
  const held = (click.held ?? []).map((key) => (key === 'Control' ? 'Ctrl' : key));
  await desktop.backend.input.click(await aim(desktop, point), click.button ?? 'left', click.count ?? 1, held);
  await desktop.settle({ newWindow });
}

export async function clickOn(desktop: Desktop, target: Listed): Promise<undefined> {
  const { handle, invoked, name, role } = target.widget;
  const newWindow = OPENS_DIALOG.test(name) && !target.widget.paragraph;
  if (PASTES.test(name) && /^(?:button|menuitem)$/.test(role)) await desktop.carried.beforePaste();
  if (invoked && (await desktop.backend.access.invoke(handle))) await desktop.settle({ newWindow });
  else await clickAt(desktop, await surePointOn(desktop, target), {}, newWindow);
}

export async function hoverAt(desktop: Desktop, point: Point): Promise<undefined> {
  await desktop.backend.input.move(await aim(desktop, point));
  await desktop.pause(TOOLTIP_MS);
  await desktop.settle();
}

export async function dragBetween(desktop: Desktop, from: Point, to: Point): Promise<undefined> {
  await desktop.backend.input.drag(await aim(desktop, from), await aim(desktop, to));
  await desktop.settle();
}
