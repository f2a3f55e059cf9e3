import { abreast, areaOf, between, bottomOf, centreOf, overlap, rightOf } from '../../../core/geometry.ts';
import { decodePng } from '../../../core/raster.ts';
import { type Bounds, hasState, holds, isControl, type Screen, type ScreenNode } from '../../../core/screen.ts';
import { cutLine } from './cut-line.ts';
import { findLines } from './find-lines.ts';
import type { Reading, Recogniser } from './recogniser.ts';

export interface Line extends Reading {
  bounds: Bounds;
  /** It stands to the right of the line before it. */
  beside: boolean;
}

export interface Lines {
  lines: Line[];
  /** A limit left some out. */
  partial: boolean;
}

const MAX_LINES = 300;
const MAX_MS = 30_000;
/** A control of this size may be a canvas that takes clicks. */
const LARGE = 40_000;

/** Whether the screen already tells what stands in a node's box. */
const isTold = (node: ScreenNode): boolean =>
  isControl(node)
    ? Boolean(node.value) || (Boolean(node.name) && areaOf(node.bounds) < LARGE && !hasState(node, 'scrollable'))
    : areaOf(node.bounds) < LARGE || node.name.length > areaOf(node.bounds) / 2000;

function inRows(boxes: Bounds[]): Bounds[][] {
  const rows: Bounds[][] = [];
  for (const box of boxes.toSorted((a, b) => centreOf(a).y - centreOf(b).y)) {
    const row = rows.at(-1);
    if (row?.every((other) => abreast(other, box))) row.push(box);
    else rows.push([box]);
  }
  return rows.map((row) => row.sort((a, b) => a.x - b.x));
}

const whole = (box: Bounds): Bounds =>
  between(Math.floor(box.x), Math.floor(box.y), Math.ceil(rightOf(box)), Math.ceil(bottomOf(box)));

/** The lines in the drawn parts of a screenshot that no node of its screen tells, in reading order. */
export async function readLines(
  png: Uint8Array,
  { drawings, nodes }: Screen,
  recogniser: () => Promise<Recogniser>,
  signal?: AbortSignal,
): Promise<Lines> {
  const raster = await decodePng(png);
  const all = between(0, 0, raster.width, raster.height);
  const taken = nodes.filter(isTold).flatMap(({ bounds }) => bounds ?? []);
  const boxes: Bounds[] = [];
  let partial = false;
  for (const drawing of (drawings ?? [all]).toSorted((a, b) => areaOf(b) - areaOf(a))) {
    const area = overlap(whole(drawing), all);
    // Canvases are often stacked as layers.
    if (taken.some((other) => areaOf(overlap(other, area)) === areaOf(area))) continue;
    const found = findLines(raster, area);
    boxes.push(...found.boxes.filter((box) => !taken.some((other) => holds(other, centreOf(box)))));
    partial ||= found.partial;
    taken.push(area);
  }

  const lines: Line[] = [];
  let [count, endsAt] = [0, Number.POSITIVE_INFINITY];
  for (const row of inRows(boxes)) {
    let beside = false;
    for (const bounds of row) {
      const picture = cutLine(raster, bounds);
      if (!picture) continue;
      if (++count > MAX_LINES || performance.now() > endsAt) return { lines, partial: true };
      signal?.throwIfAborted();
      const reading = await (await recogniser()).read(picture);
      endsAt = Math.min(endsAt, performance.now() + MAX_MS);
      if (reading.text) lines.push({ ...reading, bounds, beside });
      beside ||= reading.sure;
    }
  }
  return { lines, partial };
}
