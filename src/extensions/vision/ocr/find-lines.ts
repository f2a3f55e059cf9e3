import { areaOf, bottomOf, contains, overlap, rightOf, union } from '../../../core/geometry.ts';
import type { Raster } from '../../../core/raster.ts';
import type { Bounds } from '../../../core/screen.ts';
import { groupBy } from '../../../util/group-by.ts';
import { findShapes, type Shape } from './find-shapes.ts';

// Tesseract lays out pages of print. On a screen it takes a button's outline for a picture, and misses light text, so
// it is given one label at a time.

const [SHORTEST, TALLEST] = [6, 150];
/** More shapes than a screen full of text has. */
const MAX_SHAPES = 8000;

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

const gapAcross = (a: Bounds, b: Bounds): number => Math.max(b.x - rightOf(a), a.x - rightOf(b));
const gapDown = (a: Bounds, b: Bounds): number => Math.max(b.y - bottomOf(a), a.y - bottomOf(b));

function goesOn(line: Bounds, next: Bounds): boolean {
  const [short, tall] = [Math.min(line.height, next.height), Math.max(line.height, next.height)];
  return short >= 0.45 * tall && overlap(line, next).height >= 0.5 * short && gapAcross(line, next) <= 1.15 * tall;
}

/** A full stop, a dash, an underscore, an accent or the dot of an i, as against a word beside a tall icon. */
function isMarkOf(line: Bounds, mark: Bounds): boolean {
  if (mark.height >= 0.6 * line.height || (mark.height >= SHORTEST && mark.width > 1.5 * mark.height)) return false;
  const [across, down] = [gapAcross(line, mark), gapDown(line, mark)];
  if (down < 0) return across <= 0.9 * line.height;
  const isFlat = mark.y < line.y || mark.height < SHORTEST;
  return isFlat && Math.max(across, down) <= 0.4 * line.height && mark.width <= 2 * line.height;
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

function linesOf(letters: Bounds[]): Bounds[] {
  const marks = letters.filter(({ height }) => height < SHORTEST - 1);
  // The second pass joins what began apart, as at a word of short letters.
  const lines = chain(chain(letters.filter(({ height }) => height >= SHORTEST - 1)));
  const joined = new Set<Bounds>();
  for (const mark of [...marks, ...lines].sort((a, b) => a.x - b.x)) {
    const distance = (line: Bounds) => Math.max(0, gapAcross(line, mark)) + 2 * Math.max(0, gapDown(line, mark));
    const [line] = lines
      .filter((one) => !joined.has(one) && isMarkOf(one, mark))
      .sort((a, b) => distance(a) - distance(b));
    if (!line) continue;
    Object.assign(line, union(line, mark));
    joined.add(mark);
  }
  return chain(lines.filter((line) => !joined.has(line)));
}

/** The boxes in a part of a picture that may each hold a label or a line of text. */
export function findLines(raster: Raster, area: Bounds): { boxes: Bounds[]; partial: boolean } {
  const shapes = findShapes(raster, area);
  const lines = lettersByFrame(shapes.slice(0, MAX_SHAPES)).flatMap(linesOf);
  const boxes = lines.filter(({ width, height }) => height >= SHORTEST && height <= TALLEST && width >= 3);
  return { boxes, partial: shapes.length > MAX_SHAPES };
}
