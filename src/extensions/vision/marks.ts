import { type Colour, fill, type Raster } from '../../core/raster.ts';
import { type Bounds, isControl, type Screen } from '../../core/screen.ts';
import { drawTag, tagSize } from './digits.ts';

/** Dark enough for white digits, and far enough apart to pair a tag with its box. */
const COLOURS: Colour[] = [
  [204, 0, 51],
  [0, 85, 204],
  [0, 119, 51],
  [153, 0, 187],
  [170, 85, 0],
  [0, 112, 128],
];
const LINE = 2;

const shared = (a: Bounds, b: Bounds): number =>
  Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)) *
  Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y));

function outline(raster: Raster, { x, y, width, height }: Bounds, colour: Colour): void {
  for (const top of [y, y + height - LINE]) fill(raster, { x, y: top, width, height: LINE }, colour);
  for (const left of [x, x + width - LINE]) fill(raster, { x: left, y, width: LINE, height }, colour);
}

/** The corners of a box where its tag may go, inside it and then outside, each kept in the picture. */
function spotsFor(box: Bounds, id: number, raster: Raster): Bounds[] {
  const { width, height } = tagSize(id);
  const [right, bottom] = [box.x + box.width, box.y + box.height];
  const corners = [
    [box.x, box.y],
    [right - width, box.y],
    [box.x - width / 4, box.y - height / 2],
    [box.x, box.y - height],
    [box.x - width, box.y],
    [right, box.y],
    [box.x, bottom],
  ] as const;
  const within = (at: number, limit: number) => Math.max(0, Math.min(limit, Math.round(at)));
  return corners.map(([x, y]) => ({
    x: within(x, raster.width - width),
    y: within(y, raster.height - height),
    width,
    height,
  }));
}

/** How much a tag here would hide: the number of pixels that differ from the next one along. */
function detailIn({ data, width: stride }: Raster, { x, y, width, height }: Bounds): number {
  let edges = 0;
  for (let row = y; row < y + height; row++) {
    for (let at = (row * stride + x) * 4 + 1, left = width - 1; left > 0; left--, at += 4) {
      if (Math.abs((data[at] ?? 0) - (data[at + 4] ?? 0)) > 32) edges++;
    }
  }
  return edges;
}

/** Draws a numbered box on each control. `scale` is the picture's size against that of the screen's bounds. */
export function drawMarks(raster: Raster, screen: Screen, scale: number): void {
  const whole = { x: 0, y: 0, width: raster.width, height: raster.height };
  const boxes = screen.nodes.filter(isControl).flatMap(({ id, bounds }) => {
    if (!bounds) return [];
    const [x, y, width, height] = [bounds.x, bounds.y, bounds.width, bounds.height].map((n) => Math.round(n * scale));
    const box = { x, y, width, height } as Bounds;
    return shared(box, whole) > 0 ? [{ id, box }] : [];
  });
  const tags: Bounds[] = [];
  const marks = boxes.map(({ id, box }, index) => {
    // A tag on a neighbour would be taken for that one's.
    const rivals = boxes.filter((other) => shared(other.box, box) < box.width * box.height).map((other) => other.box);
    const covered = (spot: Bounds, others: Bounds[]) => others.reduce((sum, other) => sum + shared(spot, other), 0);
    const costed = spotsFor(box, id, raster).map((spot, order) => ({
      spot,
      cost: 4 * covered(spot, tags) + covered(spot, rivals) / 2 + 3 * detailIn(raster, spot) + order * 4,
    }));
    const { spot } = costed.reduce((best, next) => (next.cost < best.cost ? next : best));
    tags.push(spot);
    return { id, box, spot, colour: COLOURS[index % COLOURS.length] as Colour };
  });
  for (const { box, colour } of marks) outline(raster, box, colour);
  for (const { spot, id, colour } of marks) drawTag(raster, spot, id, colour);
}
