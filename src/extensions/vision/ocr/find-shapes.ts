import type { Raster } from '../../../core/raster.ts';
import type { Bounds } from '../../../core/screen.ts';

/** A connected stretch of edges: a letter, a few letters that touch, an icon or a button's outline. */
export interface Shape extends Bounds {
  /** None of it crosses the middle of its box. */
  hollow: boolean;
}

type Sides = [left: number, top: number, right: number, bottom: number];

/** The least step in one colour channel that counts as an edge. */
const EDGE = 28;

function findEdges({ data, width: stride }: Raster, { x, y, width, height }: Bounds): Uint8Array {
  const differ = (a: number, b: number) =>
    Math.abs((data[a] ?? 0) - (data[b] ?? 0)) > EDGE ||
    Math.abs((data[a + 1] ?? 0) - (data[b + 1] ?? 0)) > EDGE ||
    Math.abs((data[a + 2] ?? 0) - (data[b + 2] ?? 0)) > EDGE;
  const edges = new Uint8Array(width * height);
  // The outermost pixels stay clear, so that every edge has eight neighbours.
  for (let row = 1; row < height - 1; row++) {
    for (let column = 1, at = ((y + row) * stride + x + 1) * 4; column < width - 1; column++, at += 4) {
      edges[row * width + column] = Number(differ(at, at + 4) || differ(at, at + stride * 4));
    }
  }
  return edges;
}

/**
 * Of a rectangle's outline, the pixels that are not on it: letters that touch it, as in a file's name that is selected.
 * Undefined for any other shape.
 */
function insideRectangle(pixels: number[], width: number, [left, top, right, bottom]: Sides): number[] | undefined {
  const [across, down] = [right - left, bottom - top];
  if (down < 14 || across < 1.3 * down) return undefined;
  const places = pixels.map((at) => ({ at, x: at % width, y: Math.floor(at / width) }));
  const fills = (axis: 'x' | 'y', side: number, least: number) =>
    places.filter((one) => one[axis] === side).length >= least;
  const hasSides = [left, right].every((side) => fills('x', side, 0.65 * down));
  if (!hasSides || ![top, bottom].every((side) => fills('y', side, across - down / 2))) return undefined;
  return places.flatMap(({ at, x, y }) => {
    const depths = [Math.min(x - left, right - x), Math.min(y - top, bottom - y)];
    return Math.min(...depths) >= 2 && Math.max(...depths) >= down / 4 ? at : [];
  });
}

/** Clears the edges that hang together with the one at `start`, and gives their shape. */
function takeShape(edges: Uint8Array, width: number, start: number, area: Bounds): Shape {
  const pixels = [start];
  edges[start] = 0;
  let [left, right, bottom] = [width, 0, 0];
  const top = Math.floor(start / width);
  for (const at of pixels) {
    left = Math.min(left, at % width);
    right = Math.max(right, at % width);
    bottom = Math.max(bottom, Math.floor(at / width));
    for (let row = at - width; row <= at + width; row += width) {
      for (let next = row - 1; next <= row + 1; next++) {
        if (edges[next]) pixels.push(next);
        edges[next] = 0;
      }
    }
  }
  const isCentral = (at: number, from: number, to: number) => Math.abs(at - (from + to) / 2) <= (to - from) / 4;
  const touching = insideRectangle(pixels, width, [left, top, right, bottom]);
  for (const at of touching ?? []) edges[at] = 1;
  const hollow =
    touching !== undefined ||
    !pixels.some((at) => isCentral(at % width, left, right) && isCentral(Math.floor(at / width), top, bottom));
  // An edge is marked on the pixel before it.
  const [x, y] = [area.x + left + 1, area.y + top + 1];
  return { x, y, width: Math.max(1, right - left), height: Math.max(1, bottom - top), hollow };
}

/** The shapes in a part of a picture, whatever their colours, from the top down. */
export function findShapes(raster: Raster, area: Bounds): Shape[] {
  const edges = findEdges(raster, area);
  const shapes: Shape[] = [];
  for (let at = 0; at < edges.length; at++) if (edges[at]) shapes.push(takeShape(edges, area.width, at, area));
  return shapes;
}
