import { ActionError } from '../../core/errors.ts';
import type { Row } from '../../core/events.ts';
import { message } from '../../core/message.ts';
import type { Table } from '../../core/surface.ts';
import { shorten } from '../../util/text.ts';

const fold = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

/** The name in `known` that differs from this one in case and punctuation at most; else this one. */
export const spelledAs = (name: string, known: string[]): string =>
  (known.includes(name) ? name : known.find((other) => fold(other) !== '' && fold(other) === fold(name))) ?? name;

/** Columns with no heading are known only by what they hold, so the first row is told too. */
export function otherColumns(found: string[], wanted: string[], cells: unknown[]): ActionError {
  const first = cells.map((cell) => shorten(String(cell ?? ''), 40));
  return new ActionError(message('errors/data/other-columns', { found, wanted, first }));
}

/** A table's rows by column. A column with no name is named by its place, and a repeated name is numbered. */
export function tableRows(table: Table, names: string[], known: string[]): { columns: string[]; rows: Row[] } {
  const width = table.rows.reduce((most, row) => Math.max(most, row.length), table.columns.length);
  if (names.length > width && table.columns.length > 0) throw otherColumns(table.columns, names, table.rows[0] ?? []);
  const columns: string[] = [];
  for (let at = 0; at < width; at++) {
    const name = spelledAs(names[at]?.trim() || table.columns[at]?.trim() || `column ${at + 1}`, known);
    let distinct = name;
    for (let copy = 2; columns.includes(distinct); copy++) distinct = `${name} ${copy}`;
    columns.push(distinct);
  }
  const filled = table.rows.filter((cells) => cells.some((cell) => cell.trim() !== ''));
  const rows = filled.map((cells) => Object.fromEntries(columns.map((column, at) => [column, cells[at] || null])));
  return { columns, rows };
}
