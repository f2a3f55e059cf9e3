import { ErrandError } from '../../core/errors.ts';
import { filledCells, findHeader, SAMPLE_ROWS } from '../../util/parse-csv.ts';
import { markNonData } from './mark-non-data.ts';

export type Values = Record<string, string>;

export interface TableRow {
  /** As a spreadsheet or an editor counts it. */
  number: number;
  values: Values;
  /** Why it cannot be run. */
  fault?: string;
}

export interface Table {
  columns: string[];
  rows: TableRow[];
  /** Those that a workbook hides, by a filter or one by one. */
  hidden?: TableRow[];
  /** That of a text file. */
  encoding?: string;
}

/** Names that differ only in case, spacing or `_` mean one column. */
export const plainName = (name: string): string =>
  name
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[\s_]+/g, ' ')
    .trim()
    .toLowerCase();

export const cellOf = (values: Values, column: string): string | undefined =>
  Object.hasOwn(values, column) ? values[column] : undefined;

export function namesAll(cells: readonly string[], wanted: readonly string[]): boolean {
  const names = new Set(cells.map(plainName));
  return wanted.every((name) => names.has(plainName(name)));
}

/** The index of the first of the widest rows that name every wanted column, or -1. */
export function headerNaming(grid: readonly string[][], wanted: readonly string[]): number {
  const widths = grid.slice(0, SAMPLE_ROWS).map((row) => (namesAll(row, wanted) ? filledCells(row) : 0));
  return widths.indexOf(Math.max(1, ...widths));
}

function nameColumns(header: string[], body: string[][], wanted: readonly string[]): Map<number, string> {
  const names = new Map<number, string>();
  const taken = new Set<string>();
  for (const [index, cell] of header.entries()) {
    if (!cell.trim() && !body.some((row) => row[index]?.trim())) continue;
    let name = cell.trim() || `column ${index + 1}`;
    if (taken.has(name)) {
      if (namesAll(wanted, [name])) throw new ErrandError('input', `two columns are named "${name}"`);
      name = `${name} (column ${index + 1})`;
    }
    taken.add(name);
    names.set(index, name);
  }
  return names;
}

/** A line that is drawn with characters, as under the header of a database's printout. */
const isRule = (cells: string[]): boolean => cells.every((cell) => /^\s*([-=_─][-=_─+┼ ]{2,})?\s*$/.test(cell));

/** Names a grid's cells by its header. Titles above that, empty rows, rules and repeats of it are passed over. */
export function tableOf(grid: string[][], wanted: readonly string[]): Table {
  const named = wanted.length > 0 ? headerNaming(grid, wanted) : -1;
  const at = named >= 0 ? named : findHeader(grid);
  const header = grid[at] ?? [];
  const body = grid.slice(at + 1);
  const names = [...nameColumns(header, body, wanted)];
  const isHeader = (cells: string[]) => names.length > 1 && header.every((name, index) => name === cells[index]);
  const rows = body.flatMap((cells, index): TableRow[] => {
    if (filledCells(cells) === 0 || isHeader(cells) || isRule(cells)) return [];
    const values = Object.fromEntries(names.map(([column, name]) => [name, cells[column] ?? '']));
    const row = { number: at + index + 2, values };
    if (filledCells(cells.slice(header.length)) === 0) return [row];
    const fault = `It has ${cells.length} cells, but the header has ${header.length}. Put quotes around a value that holds the delimiter.`;
    return [{ ...row, fault }];
  });
  markNonData(rows);
  return { columns: names.map(([, name]) => name), rows };
}
