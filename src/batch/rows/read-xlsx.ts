import type { XmlElement } from '@rgrove/parse-xml';
import { ErrandError } from '../../core/errors.ts';
import { didYouMean } from '../../core/nearest.ts';
import { cellReader } from './cell-text.ts';
import { headerNaming, namesAll, type Table, tableOf } from './table.ts';
import { below, openWorkbook } from './workbook.ts';

/** Stands in a cell whose formula failed or was never worked out. */
const NO_VALUE = '#N/A';

/** `B3` is row 2, column 1. */
function placeOf(reference = ''): { row: number; column: number } | undefined {
  const [, letters, digits] = /^([A-Z]{1,3})(\d{1,7})$/.exec(reference) ?? [];
  if (!letters) return undefined;
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}

function gridOf(sheet: XmlElement | undefined, textOf: ReturnType<typeof cellReader>): string[][] {
  const grid: string[][] = [];
  let [row, width] = [-1, 0];
  for (const line of below(sheet, 'sheetData', 'row')) {
    row = placeOf(`A${line.attributes.r}`)?.row ?? row + 1;
    let column = -1;
    for (const cell of below(line, 'c')) {
      column = placeOf(cell.attributes.r)?.column ?? column + 1;
      const text = textOf(cell) ?? NO_VALUE;
      if (!text) continue;
      grid[row] = Object.assign(grid[row] ?? [], { [column]: text });
      width = Math.max(width, column + 1);
    }
  }
  // A cell merged down over several rows belongs to each.
  for (const { attributes } of below(sheet, 'mergeCells', 'mergeCell')) {
    const [from, to] = (attributes.ref ?? '').split(':').map(placeOf);
    const text = from && grid[from.row]?.[from.column];
    if (!text || !to) continue;
    for (const cells of grid.slice(from.row, to.row + 1)) if (cells) cells[from.column] = text;
  }
  return Array.from(grid, (cells) => (cells ? Array.from({ length: width }, (_, index) => cells[index] ?? '') : []));
}

/** Reads the sheet that is named; else the first visible one that has the wanted columns. */
export function readXlsx(bytes: Uint8Array, wanted: readonly string[], named: string | undefined): Table {
  const book = openWorkbook(bytes);
  const sheets = book.sheets.filter(({ name, hidden }) => (named === undefined ? !hidden : namesAll([name], [named])));
  if (named !== undefined && sheets.length === 0) {
    const names = book.sheets.map(({ name }) => name);
    throw new ErrandError(
      'input',
      `it has no sheet "${named}".${didYouMean(named, names)} Sheets: ${names.join(', ')}`,
    );
  }
  const textOf = cellReader(book);
  let chosen: string[][] = [];
  for (const sheet of sheets) {
    const grid = gridOf(sheet.read(), textOf);
    const fits = headerNaming(grid, wanted) >= 0;
    if (fits || chosen.length === 0) chosen = grid;
    if (fits) break;
  }
  const table = tableOf(chosen, wanted);
  const used = table.columns.filter((column) => namesAll(wanted, [column]));
  for (const row of table.rows) {
    const column = used.find((name) => row.values[name] === NO_VALUE);
    if (column)
      row.fault ??= `Its "${column}" is a formula with no value. Mend it in a spreadsheet, and save the file.`;
  }
  return table;
}
