import type { Raster } from '../../../core/raster.ts';
import type { Bounds } from '../../../core/screen.ts';

/** One byte a pixel. */
export interface Grey {
  width: number;
  height: number;
  data: Uint8Array;
}

/** The height at which Tesseract reads a line best, and the white around it. */
const [HEIGHT, MARGIN] = [36, 10];
const MAX_WIDTH = 8000;
/** The share of the pixels around a line that must be of one colour. A photograph's details fail this. */
const PLAIN = 0.7;
/** No character but a bare stroke fills this share of its box. An icon does. */
const SOLID = 0.85;

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? 0;

/** Catmull-Rom weights of the four pixels around a place. */
function weightsAt(place: number): [first: number, weights: number[]] {
  const t = place - Math.floor(place);
  const weights = [(-t + 2) * t * t - t, (3 * t - 5) * t * t + 2, ((-3 * t + 4) * t + 1) * t, (t - 1) * t * t];
  return [Math.floor(place) - 1, weights.map((weight) => weight / 2)];
}

/** How far each pixel of a box is from the colour around the box, from 0 to 1. Undefined if that has no one colour. */
function inkIn(
  { data, width: stride, height: rows }: Raster,
  { x, y, width, height }: Bounds,
): Float32Array | undefined {
  const at = (column: number, row: number) =>
    (Math.max(0, Math.min(rows - 1, row)) * stride + Math.max(0, Math.min(stride - 1, column))) * 4;
  const rim: number[] = [];
  for (let column = x; column < x + width; column++) rim.push(at(column, y), at(column, y + height - 1));
  for (let row = y; row < y + height; row++) rim.push(at(x, row), at(x + width - 1, row));
  const [red = 0, green = 0, blue = 0] = [0, 1, 2].map((channel) => median(rim.map((one) => data[one + channel] ?? 0)));
  const distance = (one: number) =>
    Math.abs((data[one] ?? 0) - red) +
    2 * Math.abs((data[one + 1] ?? 0) - green) +
    Math.abs((data[one + 2] ?? 0) - blue);
  const ink = new Float32Array(width * height).map((_, index) =>
    distance(at(x + (index % width), y + Math.floor(index / width))),
  );
  const darkest = ink.reduce((most, one) => Math.max(most, one), 1);
  if (rim.filter((one) => distance(one) < darkest / 4).length < PLAIN * rim.length) return undefined;
  return ink.map((one) => one / darkest);
}

/** A line as a picture, black on white and of the usual height. Undefined if it cannot be one of text. */
export function cutLine(raster: Raster, line: Bounds): Grey | undefined {
  const box = { x: line.x - 1, y: line.y - 1, width: line.width + 2, height: line.height + 2 };
  const ink = inkIn(raster, box);
  if (!ink) return undefined;
  const isSolid = ink.filter((dark) => dark > 0.5).length > SOLID * line.width * line.height;
  if (isSolid && line.width > 0.4 * line.height) return undefined;
  const scale = Math.min(HEIGHT / line.height, MAX_WIDTH / line.width);
  const along = (length: number) =>
    Array.from({ length: Math.round(length * scale) }, (_, index) => weightsAt((index + 0.5) / scale - 0.5));
  const [columns, rows] = [along(box.width), along(box.height)];
  const [width, height] = [columns.length + 2 * MARGIN, rows.length + 2 * MARGIN];
  const grey = new Uint8ClampedArray(width * height).fill(255);
  for (const [row, [top, down]] of rows.entries()) {
    const blended = new Float32Array(box.width).map((_, column) =>
      down.reduce((sum, weight, step) => sum + weight * (ink[(top + step) * box.width + column] ?? 0), 0),
    );
    for (const [column, [left, across]] of columns.entries()) {
      const dark = across.reduce((sum, weight, step) => sum + weight * (blended[left + step] ?? 0), 0);
      grey[(row + MARGIN) * width + column + MARGIN] = 255 * (1 - dark);
    }
  }
  return { width, height, data: new Uint8Array(grey.buffer) };
}
