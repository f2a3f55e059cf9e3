import { BLACK, encodePng, fill, type Raster } from '../../../core/raster.ts';
import type { Bounds } from '../../../core/screen.ts';
import type { Driver } from '../driver.ts';
import { intersection, toPicture } from '../geometry.ts';
import { refuse } from '../refuse.ts';

const OPAQUE_BLACK = Uint8Array.of(...BLACK, 255);

/** Blacks out all but the window and its popups, and what other programs lay over them. */
async function captureAllowed(driver: Driver, view: Bounds): Promise<Raster> {
  const window = await driver.front();
  const before = await driver.backend.covers(window);
  const shot = await driver.backend.capture(view);
  const picture = { ...shot, data: Buffer.alloc(shot.data.length, OPAQUE_BLACK) };
  const popups = driver.sight.listed.flatMap(({ widget, box }) => (widget.floating && box ? [box] : []));
  for (const shown of [window.bounds, ...popups].flatMap((box) => intersection(box, view) ?? [])) {
    const { x, y, width, height } = toPicture(shown, view);
    for (let row = y; row < y + height; row++) {
      const start = (row * shot.width + x) * 4;
      picture.data.set(shot.data.subarray(start, start + width * 4), start);
    }
  }
  for (const { bounds } of [...before, ...(await driver.backend.covers(window))]) {
    const hidden = intersection(bounds, view);
    if (hidden) fill(picture, toPicture(hidden, view), BLACK);
  }
  return picture;
}

/** A PNG of the window with its popups, in which the nodes' bounds are pixels. */
export async function takeScreenshot(driver: Driver): Promise<Uint8Array> {
  if (!driver.sight.window) await driver.look();
  // A program that gave no answer to the last look would only hold up another.
  if (driver.sight.frozen) await driver.front();
  else await driver.refresh();
  const { view } = driver.sight;
  if (!view) throw refuse('off-screen');
  return encodePng(await (driver.programs.limited ? captureAllowed(driver, view) : driver.backend.capture(view)));
}
