import { errorText } from '../../../core/errors.ts';
import { filledCells, findHeader, parseCsv } from '../../../util/parse-csv.ts';
import { withoutFence } from '../../../util/text.ts';
import { type Passage, passagesOf, Unreadable } from './passage.ts';

function rowsOf(text: string): string[][] {
  try {
    return parseCsv(withoutFence(text)).map((row) => row.map((cell) => cell.trim()));
  } catch (error) {
    throw new Unreadable(errorText(error));
  }
}

/** A passage for each row, with its cells named by the header. Rows are numbered as a spreadsheet shows them. */
export function readCsv(text: string): Passage[] {
  const rows = rowsOf(text);
  const headerAt = findHeader(rows);
  const header = rows[headerAt] ?? [];
  // A first row that holds a number may be data, so it is kept as well.
  const mayBeData =
    header.some((cell) => /^[^\p{L}]*\d[^\p{L}]*$/u.test(cell)) || !rows.slice(headerAt + 1).some(filledCells);
  return rows.flatMap((row, index) => {
    if (index === headerAt && !mayBeData) return [];
    const named = (cell: string, column: number) =>
      cell && index > headerAt && header[column] ? `${header[column]}: ${cell}` : cell;
    return passagesOf(row.map(named).filter(Boolean).join('; '), { place: `row ${index + 1}` });
  });
}
