import { ErrandError } from '../../core/errors.ts';
import { didYouMean } from '../../util/nearest.ts';
import { cellReader } from '../../util/office/cell-text.ts';
import { filledRows, gridOf, NO_VALUE } from '../../util/office/sheet-grid.ts';
import { openWorkbook } from '../../util/office/workbook.ts';
import { damaged, type XmlPart } from '../../util/office/xml-part.ts';
import { SAMPLE_ROWS } from '../../util/parse-csv.ts';
import { limitRows } from './limits.ts';
import { headerNaming, namesAll, type Table, type TableRow, tableOf } from './table.ts';

function refuseTooMany(sheet: XmlPart): void {
  // The first is the header.
  let count = -1;
  for (const { row } of filledRows(sheet)) limitRows(++count, row + 1);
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
