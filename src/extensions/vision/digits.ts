import { type Colour, fill, type Raster } from '../../core/raster.ts';
import type { Point } from '../../core/screen.ts';

/** Each digit as seven rows of five dots, a row to a byte. Drawn here, so that no font need be installed. */
const GLYPHS = [
  [14, 17, 17, 17, 17, 17, 14],
  [4, 12, 4, 4, 4, 4, 14],
  [14, 17, 1, 2, 4, 8, 31],
  [14, 17, 1, 6, 1, 17, 14],
  [2, 6, 10, 18, 31, 2, 2],
  [31, 16, 30, 1, 1, 17, 14],
  [6, 8, 16, 30, 17, 17, 14],
  [31, 1, 2, 4, 8, 8, 8],
  [14, 17, 17, 14, 17, 17, 14],
  [14, 17, 17, 15, 1, 2, 12],
];
const [COLUMNS, ROWS] = [5, 7];
const DOT = 2;
const ADVANCE = (COLUMNS + 1) * DOT;
const WHITE: Colour = [255, 255, 255];

export const tagSize = (number: number) => ({ width: `${number}`.length * ADVANCE + DOT, height: (ROWS + 2) * DOT });

/** A white number on a coloured tag. */
export function drawTag(raster: Raster, corner: Point, number: number, colour: Colour): void {
  fill(raster, { ...corner, ...tagSize(number) }, colour);
  for (const [place, digit] of [...`${number}`].entries()) {
    for (const [row, dots] of GLYPHS[Number(digit)]?.entries() ?? []) {
      for (let column = 0; column < COLUMNS; column++) {
        const [x, y] = [corner.x + place * ADVANCE + (column + 1) * DOT, corner.y + (row + 1) * DOT];
        if ((dots >> (COLUMNS - 1 - column)) & 1) fill(raster, { x, y, width: DOT, height: DOT }, WHITE);
      }
    }
  }
}
