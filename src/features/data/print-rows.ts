import type { Row } from '../../core/events.ts';

const STARTS_FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;
const SIGNED_NUMBER = /^[-+]\p{Sc}?\d[\d.,]*%?$/u;

/** A cell that a spreadsheet would run gets a leading apostrophe, which makes it text. */
function printCell(cell: Row[string] | undefined): string {
  const text = String(cell ?? '');
  const runs = typeof cell === 'string' && STARTS_FORMULA.test(text) && !SIGNED_NUMBER.test(text);
  const safe = runs ? `'${text}` : text;
  return /[",;\t\r\n]|^\s|\s$/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

const cellOf = (row: Row, column: string): Row[string] => (Object.hasOwn(row, column) ? (row[column] ?? null) : null);

/** Every row with every column. */
export const wholeRows = (columns: string[], rows: Row[]): Row[] =>
  rows.map((row) => Object.fromEntries(columns.map((column) => [column, cellOf(row, column)])));

const lines = (all: string[]): string => all.map((line) => `${line}\n`).join('');

function printCsv(columns: string[], rows: Row[]): string {
  const table = [columns, ...rows.map((row) => columns.map((column) => cellOf(row, column)))];
  return columns.length > 0 ? lines(table.map((cells) => cells.map(printCell).join(','))) : '';
}

export function printRows(file: string, columns: string[], rows: Row[]): string {
  if (/\.csv$/i.test(file)) return printCsv(columns, rows);
  const whole = wholeRows(columns, rows);
  return lines(/\.jsonl$/i.test(file) ? whole.map((row) => JSON.stringify(row)) : [JSON.stringify(whole, null, 2)]);
}
