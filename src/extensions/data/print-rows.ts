import type { Row } from '../../core/events.ts';
import { printCsvRow } from '../../core/print-csv.ts';

const cellOf = (row: Row, column: string): Row[string] => (Object.hasOwn(row, column) ? (row[column] ?? null) : null);

/** Every row with every column. */
export const wholeRows = (columns: string[], rows: Row[]): Row[] =>
  rows.map((row) => Object.fromEntries(columns.map((column) => [column, cellOf(row, column)])));

const lines = (all: string[]): string => all.map((line) => `${line}\n`).join('');

function printCsv(columns: string[], rows: Row[]): string {
  const table = [columns, ...rows.map((row) => columns.map((column) => cellOf(row, column)))];
  return columns.length > 0 ? lines(table.map(printCsvRow)) : '';
}

export function printRows(file: string, columns: string[], rows: Row[]): string {
  if (/\.csv$/i.test(file)) return printCsv(columns, rows);
  const whole = wholeRows(columns, rows);
  return lines(/\.jsonl$/i.test(file) ? whole.map((row) => JSON.stringify(row)) : [JSON.stringify(whole, null, 2)]);
}
