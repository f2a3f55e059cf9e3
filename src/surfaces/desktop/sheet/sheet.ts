import type { Bounds } from '../../../core/screen.ts';

/** Both are counted from 0. */
export interface CellPlace {
  row: number;
  column: number;
}

/** A row or a column in view, with where it starts on the desktop and how high or wide it is. */
export interface Band {
  index: number;
  start: number;
  size: number;
}

export interface Cell {
  handle: string;
  /** As it is shown, so for a formula its result. */
  text: string;
  focused: boolean;
  /** Absent if it is out of view. */
  bounds: Bounds | undefined;
}

/** A spreadsheet's grid. It has too many cells to be read as a tree, so they are asked for by place. */
export interface Sheet {
  /** The address that the program shows for the cell cursor. */
  cursor?: string | undefined;
  /** What the formula bar shows: the cursor's cell as it was entered. */
  entry?: string | undefined;
  /** The text field in which a cell is being edited. */
  editor?: { handle: string; address: string } | undefined;
  inView(): Promise<{ rows: Band[]; columns: Band[] }>;
  /**
   * `last` is about where the data ends, and no cell past `limit` has any. Undefined if the program does not tell.
   * `shown` is how many rows and columns are in view.
   */
  extent(shown: CellPlace): Promise<{ last: CellPlace; limit: CellPlace } | undefined>;
  cell(place: CellPlace): Promise<Cell | undefined>;
  texts(row: number, columns: number[]): Promise<string[]>;
}

export const columnName = (column: number): string =>
  (column >= 26 ? columnName(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26));

export const addressOf = ({ row, column }: CellPlace): string => `${columnName(column)}${row + 1}`;

export function parseAddress(address = ''): CellPlace | undefined {
  const [, letters, digits] = address.trim().match(/^\$?([a-z]{1,3})\$?([1-9]\d{0,7})$/i) ?? [];
  if (!letters) return undefined;
  const column = [...letters.toUpperCase()].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
  return { row: Number(digits) - 1, column };
}
