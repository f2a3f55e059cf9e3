import { ActionError } from '../core/errors.ts';
import { BLACK, decodePng, encodePng, fill } from '../core/raster.ts';
import type { Bounds, Screen } from '../core/screen.ts';
import type { Surface } from '../core/surface.ts';
import type { Ocr } from './drawn-text.ts';

/** An area that is not known stands for the whole picture. */
type Areas = (Bounds | undefined)[];

/** Letters may reach a little beyond their box. */
const MARGIN = 3;

async function blackOut(picture: Uint8Array, areas: Areas): Promise<Uint8Array> {
  if (areas.length === 0) return picture;
  const raster = await decodePng(picture);
  for (const area of areas) {
    const { x, y, width, height } = area ?? { x: 0, y: 0, width: raster.width, height: raster.height };
    fill(raster, { x: x - MARGIN, y: y - MARGIN, width: width + 2 * MARGIN, height: height + 2 * MARGIN }, BLACK);
  }
  return encodePng(raster);
}

/** Looks both before and after the picture is taken, as the screen may change in between. */
export async function maskedScreenshot(
  surface: Surface,
  masksOf: (screen: Screen) => Areas,
  ocr: Ocr | undefined,
): Promise<Uint8Array> {
  const look = (): Promise<{ areas: Areas; screen?: Screen }> =>
    surface.observe().then(
      (screen) => ({ areas: masksOf(screen), screen }),
      (error) => {
        if (error instanceof ActionError) return { areas: [undefined] };
        throw error;
      },
    );
  const before = await look();
  const picture = await surface.screenshot();
  if (before.areas.includes(undefined)) return blackOut(picture, before.areas);
  const { areas, screen } = await look();
  const drawn = screen?.drawn ? await ocr?.secretsIn(picture, screen) : [];
  return blackOut(picture, [...before.areas, ...areas, ...(drawn ?? [])]);
}
