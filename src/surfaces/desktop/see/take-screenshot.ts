import type { Bounds } from '../../../core/screen.ts';
import type { Picture } from '../backend.ts';
import type { Driver } from '../driver.ts';
import { intersection, toPicture } from '../geometry.ts';

const BLACK = Buffer.from([0, 0, 0, 255]);
const BLANK_SIZE = 64;

const blank = (): Picture => ({
  width: BLANK_SIZE,
  height: BLANK_SIZE,
  data: Buffer.alloc(BLANK_SIZE ** 2 * 4, BLACK),
});

function blackOut({ data, width }: Picture, box: Bounds): void {
  const row = Buffer.alloc(box.width * 4, BLACK);
  for (let y = box.y; y < box.y + box.height; y++) data.set(row, (y * width + box.x) * 4);
}

/** Blacks out all but the window and its popups, and what other programs lay over them. */
async function captureAllowed(driver: Driver, view: Bounds): Promise<Picture> {
  const window = await driver.front();
  const before = await driver.backend.covers(window);
  const shot = await driver.backend.capture(view);
  const picture = { ...shot, data: Buffer.alloc(shot.data.length, BLACK) };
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
    if (hidden) blackOut(picture, toPicture(hidden, view));
  }
  return picture;
}

async function capture(driver: Driver): Promise<Picture> {
  if (!driver.sight.window) await driver.look();
  const { view } = driver.sight.window ? await driver.refresh() : driver.sight;
  if (!view) return blank();
  return driver.programs.limited ? captureAllowed(driver, view) : driver.backend.capture(view);
}

/** A PNG of the window with its popups, in which the nodes' bounds are pixels. */
export async function takeScreenshot(driver: Driver): Promise<Uint8Array> {
  const { PNG } = await import('pngjs');
  const { width, height, data } = await capture(driver);
  const png = Object.assign(new PNG(), { width, height, data: Buffer.from(data.buffer, data.byteOffset, data.length) });
  return PNG.sync.write(png, { filterType: 2, deflateLevel: 3 });
}
