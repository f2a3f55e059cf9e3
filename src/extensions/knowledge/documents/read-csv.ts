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

const isFigure = (cell: string): boolean => /^[^\p{L}]*\d[^\p{L}]*$/u.test(cell);

/** Whether `upper` has a name that spans columns, as a merged cell does, and `lower` tells those columns apart. */
function isTwoRowHeader([upper = [], lower = [], next = []]: string[][]): boolean {
  const spans = upper.some(
    (name, column) => name && ['', name].includes(upper[column + 1] ?? '') && lower[column] && lower[column + 1],
  );
  const isUnlikeData = next.some(isFigure) || next.some((cell, column) => cell && !lower[column]);
  return spans && isUnlikeData && !lower.some(isFigure);
}

/** "Price" above "net" and "gross" gives "Price net" and "Price gross". */
function joinHeader([upper = [], lower = []]: string[][]): string[] {
  return Array.from({ length: Math.max(upper.length, lower.length) }, (_, column) =>
    lower[column]
      ? `${upper.slice(0, column + 1).findLast(Boolean) ?? ''} ${lower[column]}`.trim()
      : (upper[column] ?? ''),
  );
}

export const readCsv = (text: string): Passage[] => readRows(rowsOf(text));

/** A passage for each row, with its cells named by the header. Rows are numbered as a spreadsheet shows them. */
export function readRows(rows: string[][]): Passage[] {
  const headerAt = findHeader(rows);
  const top = rows.slice(headerAt, headerAt + 3);
  const hasTwoRows = isTwoRowHeader(top);
  const header = hasTwoRows ? joinHeader(top) : (top[0] ?? []);
  const bodyAt = headerAt + (hasTwoRows ? 2 : 1);
  // A first row that holds a number may be data, so it is kept as well.
  const mayBeData = header.some(isFigure) || !rows.slice(bodyAt).some(filledCells);
  return rows.flatMap((row, index) => {
    if (index === headerAt && !mayBeData) return [];
    const named = (cell: string, column: number) =>
      cell && index >= bodyAt && header[column] ? `${header[column]}: ${cell}` : cell;
    return passagesOf(row.map(named).filter(Boolean).join('; '), { place: `row ${index + 1}` });
  });
}
