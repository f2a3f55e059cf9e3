import { ErrandError } from '../../core/errors.ts';
import { didYouMean } from '../../util/nearest.ts';
import { SAMPLE_ROWS } from '../../util/parse-csv.ts';
import { type CellReader, cellReader } from './cell-text.ts';
import { limitRows } from './limits.ts';
import { headerNaming, namesAll, type Table, type TableRow, tableOf } from './table.ts';
import { below, isOn, openWorkbook } from './workbook.ts';
import { damaged, type Span, type XmlPart } from './xml-part.ts';

/** Stands in a cell whose formula failed or was never worked out. */
const NO_VALUE = '#N/A';

/** `B3` is row 2, column 1. */
function placeOf(reference = ''): { row: number; column: number } | undefined {
  const [, letters, digits] = /^([A-Z]{1,3})(\d{1,7})$/.exec(reference) ?? [];
  if (!letters) return undefined;
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}

/** The rows that hold a value or a formula. A sheet may have a million others that are only formatted. */
function* filledRows(sheet: XmlPart): Generator<{ span: Span; row: number }> {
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

function refuseTooMany(sheet: XmlPart): void {
  // The first is the header.
  let count = -1;
  for (const { row } of filledRows(sheet)) limitRows(++count, row + 1);
}

/** The cells of the first `most` rows, and the indexes of the rows that are hidden. */
function gridOf(sheet: XmlPart, textOf: CellReader, most = Number.POSITIVE_INFINITY) {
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
  let chosen: XmlPart | undefined;
  for (const sheet of sheets) {
    const part = sheet.read();
    if (!part || filledRows(part).next().done) continue;
    // A lone sheet needs no look at its header, so it is counted before the workbook's texts are unpacked.
    const fits = sheets.length === 1 || headerNaming(gridOf(part, textOf, SAMPLE_ROWS).grid, wanted) >= 0;
    if (fits || !chosen) chosen = part;
    if (fits) break;
  }
  if (!chosen) return { columns: [], rows: [] };
  refuseTooMany(chosen);
  if (!/<\/(\w+:)?sheetData>/.test(chosen.raw)) throw damaged('its sheet is cut short');
  const { grid, hidden } = gridOf(chosen, textOf);
  const table = tableOf(grid, wanted);
  const used = table.columns.filter((column) => namesAll(wanted, [column]));
  for (const row of table.rows) {
    const column = used.find((name) => row.values[name] === NO_VALUE);
    if (column)
      row.fault ??= `Its "${column}" is a formula with no value. Have a spreadsheet work it out, and save the file.`;
  }
  const isHidden = ({ number }: TableRow) => hidden.has(number - 1);
  return { ...table, rows: table.rows.filter((row) => !isHidden(row)), hidden: table.rows.filter(isHidden) };
}
