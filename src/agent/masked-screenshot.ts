import { ActionError } from '../core/errors.ts';
import type { Bounds, Screen } from '../core/screen.ts';
import type { Surface } from '../core/surface.ts';

/** An area that is not known stands for the whole picture. */
type Areas = (Bounds | undefined)[];

/** Letters may reach a little beyond their box. */
const MARGIN = 3;
const BLACK = Buffer.from([0, 0, 0, 255]);

async function blackOut(picture: Uint8Array, areas: Areas): Promise<Uint8Array> {
  if (areas.length === 0) return picture;
  const { PNG } = await import('pngjs');
  const image = PNG.sync.read(Buffer.from(picture));
  const within = (from: number, size: number, limit: number) =>
    [Math.max(0, Math.floor(from) - MARGIN), Math.min(limit, Math.ceil(from + size) + MARGIN)] as const;
  for (const area of areas) {
    const { x, y, width, height } = area ?? { x: 0, y: 0, width: image.width, height: image.height };
    const [left, right] = within(x, width, image.width);
    const [top, bottom] = within(y, height, image.height);
    for (let row = top; row < bottom && left < right; row++) {
      image.data.fill(BLACK, (row * image.width + left) * 4, (row * image.width + right) * 4);
    }
  }
  return PNG.sync.write(image);
}

/** Looks both before and after the picture is taken, as the screen may change in between. */
export async function maskedScreenshot(surface: Surface, masksOf: (screen: Screen) => Areas): Promise<Uint8Array> {
  const look = (): Promise<Areas> =>
    surface.observe().then(masksOf, (error) => {
      if (error instanceof ActionError) return [undefined];
      throw error;
    });
  const before = await look();
  const picture = await surface.screenshot();
  return blackOut(picture, [...before, ...(await look())]);
}
