import { SAMPLE_ROWS } from '../parse-csv.ts';
import type { CellReader } from './cell-text.ts';
import { below, isOn } from './workbook.ts';
import type { Span, XmlPart } from './xml-part.ts';

/** Stands in a cell whose formula failed or was never worked out. */
export const NO_VALUE = '#N/A';

/** `B3` is row 2, column 1. */
function placeOf(reference = ''): { row: number; column: number } | undefined {
  const [, letters, digits] = /^([A-Z]{1,3})(\d{1,7})$/.exec(reference) ?? [];
  if (!letters) return undefined;
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}

/** The rows that hold a value or a formula. A sheet may have a million others that are only formatted. */
export function* filledRows(sheet: XmlPart): Generator<{ span: Span; row: number }> {
  const content = /[^>]<\/(?:\w+:)?[vtf]>|<(?:\w+:)?f\s/g;
  let [row, next] = [-1, -1];
  for (const span of sheet.spans('row')) {
    if (next < span[0]) {
      content.lastIndex = span[0];
      next = content.exec(sheet.raw)?.index ?? -1;
      if (next < 0) return;
    }
    row = Number(/^[^>]*\sr=["'](\d{1,7})["']/.exec(sheet.raw.slice(...span))?.[1] ?? row + 2) - 1;
    if (next < span[1]) yield { span, row };
  }
}

/** The cells of the first `most` rows, and the indexes of the rows that are hidden. */
export function gridOf(sheet: XmlPart, textOf: CellReader, most = Number.POSITIVE_INFINITY) {
  const grid: string[][] = [];
  const hidden = new Set<number>();
  let arrays: ReturnType<typeof placeOf>[][] = [];
  let width = 0;
  for (const { span, row } of filledRows(sheet)) {
    if (row >= most) break;
    const line = sheet.parse(span);
    if (isOn(line?.attributes.hidden) || Number(line?.attributes.ht) === 0) hidden.add(row);
    arrays = arrays.filter(([, to]) => to && to.row >= row);
    let column = -1;
    for (const cell of below(line, 'c')) {
      column = placeOf(cell.attributes.r)?.column ?? column + 1;
      const { t: kind, ref = '' } = below(cell, 'f')[0]?.attributes ?? {};
      if (kind === 'array') arrays.push(ref.split(':').map(placeOf));
      const inArray = arrays.some(([from, to]) => from && to && from.column <= column && column <= to.column);
      const text = textOf(cell, inArray) ?? NO_VALUE;
      if (!text) continue;
      grid[row] = Object.assign(grid[row] ?? [], { [column]: text });
      width = Math.max(width, column + 1);
    }
  }
  // A cell merged down over several rows belongs to each.
  for (const span of most > SAMPLE_ROWS ? sheet.spans('mergeCell') : []) {
    const [from, to] = (sheet.parse(span)?.attributes.ref ?? '').split(':').map(placeOf);
    const text = from && grid[from.row]?.[from.column];
    if (!text || !to) continue;
    for (const cells of grid.slice(from.row, to.row + 1)) if (cells) cells[from.column] = text;
  }
  const padded = (cells?: string[]) => (cells ? Array.from({ length: width }, (_, index) => cells[index] ?? '') : []);
  return { grid: Array.from(grid, padded), hidden };
}
