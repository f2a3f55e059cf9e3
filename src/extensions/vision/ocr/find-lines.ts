import { areaOf, bottomOf, contains, overlap, rightOf, union } from '../../../core/geometry.ts';
import type { Raster } from '../../../core/raster.ts';
import type { Bounds } from '../../../core/screen.ts';
import { groupBy } from '../../../util/group-by.ts';
import { findShapes, type Shape } from './find-shapes.ts';

// Tesseract lays out pages of print. On a screen it takes a button's outline for a picture, and misses light text, so
// it is given one label at a time.

const [SHORTEST, TALLEST] = [6, 150];
/** More shapes than a screen full of text has. */
const MAX_SHAPES = 20_000;

/** A button, a field or a table, as against a letter with a hole. */
function isFrame(shape: Shape, inside: Shape[]): boolean {
  const small = inside.filter(({ width, height }) => height >= SHORTEST && width < 0.4 * shape.width);
  if (shape.height > TALLEST || small.filter(({ height }) => height < 0.45 * shape.height).length >= 4) return true;
  return shape.hollow && shape.height >= 2 * SHORTEST && (shape.width > 1.4 * shape.height || small.length > 0);
}

/** The letters, in one group for each frame: labels in different frames are never one line. */
function lettersByFrame(shapes: Shape[]): Shape[][] {
  const frameOf = new Map<Shape, Shape>();
  const dropped = new Set<Shape>();
  // Each shape comes after all that hold it, so the innermost frame is noted last.
  for (const [index, shape] of shapes.entries()) {
    if (dropped.has(shape)) continue;
    const inside: Shape[] = [];
    for (let next = index + 1; (shapes[next]?.y ?? Number.POSITIVE_INFINITY) < bottomOf(shape); next++) {
      if (contains(shape, shapes[next] as Shape)) inside.push(shapes[next] as Shape);
    }
    if (isFrame(shape, inside)) {
      dropped.add(shape);
      for (const inner of inside) frameOf.set(inner, shape);
    } else for (const hole of inside) dropped.add(hole);
  }
  const letters = shapes.filter((shape) => !dropped.has(shape));
  return [...groupBy(letters, (shape) => frameOf.get(shape)).values()];
}

function goesOn(line: Bounds, next: Bounds): boolean {
  const [short, tall] = [Math.min(line.height, next.height), Math.max(line.height, next.height)];
  const gap = Math.max(next.x - rightOf(line), line.x - rightOf(next));
  const shared = overlap(line, next).height;
  if (short >= 0.45 * tall) return shared >= 0.5 * short && gap <= 1.15 * tall;
  // A full stop, a dash, an accent or the dot of an i. Beside a tall icon, a whole word would pass for one.
  const apart = Math.max(next.y - bottomOf(line), line.y - bottomOf(next));
  const mark = line.height < next.height ? line : next;
  if (mark.height >= SHORTEST && mark.width > 1.5 * mark.height) return false;
  return shared > 0 ? gap <= 0.9 * tall : apart <= 0.3 * tall && gap <= 0.3 * tall && mark.width <= tall;
}

/** Joins boxes from left to right. */
function chain(boxes: Bounds[]): Bounds[] {
  const lines: Bounds[] = [];
  let open: Bounds[] = [];
  for (const box of boxes.toSorted((a, b) => a.x - b.x)) {
    open = open.filter((line) => box.x - rightOf(line) <= 2 * TALLEST);
    const fitting = open.filter((line) => goesOn(line, box));
    const [best] = fitting.sort((a, b) => overlap(b, box).height - overlap(a, box).height || areaOf(b) - areaOf(a));
    if (best) Object.assign(best, union(best, box));
    else {
      const line = union(box, box);
      lines.push(line);
      open.push(line);
    }
  }
  return lines;
}

/** The boxes in a part of a picture that may each hold a label or a line of text. */
export function findLines(raster: Raster, area: Bounds): { boxes: Bounds[]; partial: boolean } {
  const shapes = findShapes(raster, area);
  // The second pass joins what began apart, as at a word of short letters.
  const lines = lettersByFrame(shapes.slice(0, MAX_SHAPES)).flatMap((letters) => chain(chain(letters)));
  const boxes = lines.filter(({ width, height }) => height >= SHORTEST && height <= TALLEST && width >= 3);
  return { boxes, partial: shapes.length > MAX_SHAPES };
}
