import type { Driver } from '../driver.ts';
import { centreOf, holds, type Point, toDesktop, toPicture } from '../geometry.ts';
import { refuse } from '../refuse.ts';
import type { Listed } from '../see/list-widgets.ts';

// Every point here is a pixel of the screenshot.

const OPENS_DIALOG = /(?:…|\.\.\.)\s*$/;
const TOOLTIP_MS = 750;
const CHECK_BOX_REACH = 24;

interface Click {
  button?: 'left' | 'right';
  count?: number;
}

/** Where on the desktop a point lies, once it is sure that the pointer would meet the window there. */
export async function aim(driver: Driver, point: Point): Promise<Point> {
  const window = await driver.front();
  const { view = { ...window.bounds, width: 0, height: 0 } } = driver.sight;
  const place = toDesktop(point, view);
  if (!holds(view, place)) throw refuse('outside', { ...point, width: view.width, height: view.height });
  if (!(await driver.backend.reaches(window, place))) throw refuse('covered');
  return place;
}

export function pointOn(driver: Driver, { widget, box }: Listed): Point {
  const { view } = driver.sight;
  if (!box || !view || !holds(view, centreOf(box))) throw refuse('off-screen');
  // Qt stretches these across a form, but takes a click only on the mark and its label.
  const marked = widget.role === 'checkbox' || widget.role === 'radio';
  return centreOf(toPicture(marked ? { ...box, width: Math.min(box.width, CHECK_BOX_REACH) } : box, view));
}

/** `newWindow` waits longer, for a window that the click is expected to open. */
export async function clickAt(driver: Driver, point: Point, click: Click = {}, newWindow = false): Promise<undefined> {
  await driver.backend.input.click(await aim(driver, point), click.button ?? 'left', click.count ?? 1);
  await driver.settle({ newWindow });
}

export async function clickOn(driver: Driver, target: Listed): Promise<undefined> {
  const { handle, invoked, name } = target.widget;
  const newWindow = OPENS_DIALOG.test(name);
  if (invoked && (await driver.backend.access.invoke(handle))) await driver.settle({ newWindow });
  else await clickAt(driver, pointOn(driver, target), {}, newWindow);
}

export async function hoverAt(driver: Driver, point: Point): Promise<undefined> {
  await driver.backend.input.move(await aim(driver, point));
  await driver.pause(TOOLTIP_MS);
  await driver.settle();
}

export async function dragBetween(driver: Driver, from: Point, to: Point): Promise<undefined> {
  await driver.backend.input.drag(await aim(driver, from), await aim(driver, to));
  await driver.settle();
}
