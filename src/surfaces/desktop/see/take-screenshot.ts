import { intersection } from '../../../core/geometry.ts';
import { BLACK, encodePng, fill, type Raster } from '../../../core/raster.ts';
import type { Bounds } from '../../../core/screen.ts';
import type { Desktop } from '../desktop.ts';
import { fault } from '../faults.ts';
import { toPicture } from './picture.ts';

const OPAQUE_BLACK = Uint8Array.of(...BLACK, 255);

/** Blacks out all but the window and its popups, and what other programs lay over them. */
async function captureAllowed(desktop: Desktop, view: Bounds): Promise<Raster> {
  const window = await desktop.front();
  const before = await desktop.backend.covers(window);
  const shot = await desktop.backend.capture(view);
  const picture = { ...shot, data: Buffer.alloc(shot.data.length, OPAQUE_BLACK) };
  const popups = desktop.snapshot.listed.flatMap(({ widget, box }) => (widget.floating && box ? [box] : []));
  for (const shown of [window.bounds, ...popups].flatMap((box) => intersection(box, view) ?? [])) {
    const { x, y, width, height } = toPicture(shown, view);
    for (let row = y; row < y + height; row++) {
      const start = (row * shot.width + x) * 4;
      picture.data.set(shot.data.subarray(start, start + width * 4), start);
    }
  }
  for (const { bounds } of [...before, ...(await desktop.backend.covers(window))]) {
    const hidden = intersection(bounds, view);
    if (hidden) fill(picture, toPicture(hidden, view), BLACK);
  }
  return picture;
}

/** A PNG of the window with its popups, in which the nodes' bounds are pixels. */
export async function takeScreenshot(desktop: Desktop): Promise<Uint8Array> {
  const seen = desktop.snapshot.window?.key;
  if (!(await desktop.windows()).some(({ key }) => key === seen)) await desktop.look();
  // A program that gave no answer to the last look would only hold up another.
  if (desktop.snapshot.frozen) await desktop.front();
  else await desktop.refresh();
  const { view } = desktop.snapshot;
  if (!view) throw fault('off-screen');
  return encodePng(await (desktop.programs.limited ? captureAllowed(desktop, view) : desktop.backend.capture(view)));
}
