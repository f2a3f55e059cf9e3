import type { Bounds } from '../core/screen.ts';

/** Letters may reach a little beyond their box. */
const MARGIN = 3;
const BLACK = Buffer.from([0, 0, 0, 255]);

/** A PNG with these areas black. An area that is not known blacks out the whole. */
export async function maskPicture(picture: Uint8Array, areas: (Bounds | undefined)[]): Promise<Uint8Array> {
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
