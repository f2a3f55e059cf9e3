import type { Bounds } from './screen.ts';

/** Four bytes a pixel: red, green, blue and an alpha that is ignored. */
export interface Raster {
  width: number;
  height: number;
  data: Uint8Array;
}

export type Colour = readonly [red: number, green: number, blue: number];

export const BLACK: Colour = [0, 0, 0];

export async function decodePng(png: Uint8Array): Promise<Raster> {
  const { PNG } = await import('pngjs');
  return PNG.sync.read(Buffer.from(png.buffer, png.byteOffset, png.length));
}

export async function encodePng({ width, height, data }: Raster): Promise<Buffer> {
  const { PNG } = await import('pngjs');
  const png = Object.assign(new PNG(), { width, height, data: Buffer.from(data.buffer, data.byteOffset, data.length) });
  // With no alpha, even a picture of noise stays under the providers' 5 MB.
  return PNG.sync.write(png, { colorType: 2, filterType: 2, deflateLevel: 3, deflateStrategy: 0 });
}

/** Paints the part of a box that lies in the picture. */
export function fill(raster: Raster, { x, y, width, height }: Bounds, colour: Colour): void {
  const [left, right] = [Math.max(0, Math.floor(x)), Math.min(raster.width, Math.ceil(x + width))];
  const [top, bottom] = [Math.max(0, Math.floor(y)), Math.min(raster.height, Math.ceil(y + height))];
  if (left >= right) return;
  const line = Buffer.alloc((right - left) * 4, Uint8Array.of(...colour, 255));
  for (let row = top; row < bottom; row++) raster.data.set(line, (row * raster.width + left) * 4);
}

/** For each pixel of the new line, the pixels of the old one that it covers, and what share of it each makes up. */
function coverage(from: number, to: number): { first: number; shares: number[] }[] {
  const step = from / to;
  return Array.from({ length: to }, (_, index) => {
    const [start, end] = [index * step, Math.min(from, (index + 1) * step)];
    const first = Math.floor(start);
    const share = (pixel: number) => (Math.min(end, pixel + 1) - Math.max(start, pixel)) / step;
    return { first, shares: Array.from({ length: Math.ceil(end) - first }, (_, offset) => share(first + offset)) };
  });
}

/** Averages by area, so that small text stays legible and thin lines do not vanish. */
export function resize(source: Raster, width: number, height: number): Raster {
  if (width === source.width && height === source.height) return source;
  const old = source.data;
  const data = new Uint8Array(width * height * 4).fill(255);
  const columns = coverage(source.width, width);
  const line = new Float32Array(source.width * 4);
  let out = 0;
  for (const row of coverage(source.height, height)) {
    line.fill(0);
    for (const [offset, share] of row.shares.entries()) {
      const start = (row.first + offset) * line.length;
      for (let at = 0; at < line.length; at++) line[at] = (line[at] ?? 0) + (old[start + at] ?? 0) * share;
    }
    for (const { first, shares } of columns) {
      for (let channel = 0; channel < 3; channel++) {
        let sum = 0;
        for (let at = 0; at < shares.length; at++) sum += (line[(first + at) * 4 + channel] ?? 0) * (shares[at] ?? 0);
        data[out + channel] = Math.round(sum);
      }
      out += 4;
    }
  }
  return { width, height, data };
}
