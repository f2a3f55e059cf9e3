import { shorten } from '../util/text.ts';
import { printable } from './printable.ts';

/** Writes a line of a command's result. A pipe gets the text exactly. */
export const print = (text: string): void =>
  void process.stdout.write(`${process.stdout.isTTY ? printable(text) : text}\n`);

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, process.stdout.isTTY ? 2 : 0));

/** Columns as wide as their widest cell; the last is cut to the terminal. */
export function printTable(rows: string[][]): void {
  const cells = rows.map((row) => row.map((cell) => printable(cell.replace(/\s+/g, ' '))));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  for (const row of cells) {
    const line = row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd();
    print(process.stdout.columns ? shorten(line, process.stdout.columns) : line);
  }
}
