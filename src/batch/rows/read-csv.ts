import { likelyDelimiters, parseCsv, sampleCsv, splitDeclaration } from '../../util/parse-csv.ts';
import { headerNaming, type Table, tableOf } from './table.ts';

/** For a list of one column, whose commas belong to its values. */
const NO_DELIMITER = '\x1f';

/** Removes the spaces that lay a file out, as in `a, "b, c"`, and none inside quotes. */
function closeUp(text: string, delimiter: string): string {
  const mark = `\\u{${delimiter.codePointAt(0)?.toString(16)}}`;
  const cell = new RegExp(`(?<=^|${mark}) *("(?:[^"]|"")*"|[^${mark}\\n]*) *`, 'gmu');
  return text.replace(cell, (_, content: string) => content.trimEnd());
}

export function readCsv(whole: string, wanted: readonly string[]): Table {
  const { text, declared } = splitDeclaration(whole);
  const readings = (declared ? [declared] : likelyDelimiters(text)).flatMap((delimiter) => {
    const start = text.slice(0, 100_000);
    const [asTyped, closed] = [sampleCsv(start, delimiter), sampleCsv(closeUp(start, delimiter), delimiter)];
    const at = headerNaming(closed, wanted);
    const header = closed[at];
    const padded = asTyped[at]?.slice(1).every((cell) => cell.startsWith(' '));
    return header ? [{ delimiter, padded, width: header.length }] : [];
  });
  const reading = readings.find(({ width }) => width > 1);
  if (!reading) return tableOf(parseCsv(whole, readings.length > 0 ? NO_DELIMITER : undefined), wanted);
  const grid = parseCsv(reading.padded ? closeUp(text, reading.delimiter) : text, reading.delimiter);
  // `="007"` is how exports keep a spreadsheet from dropping the zeros.
  const unwrap = (cell: string) => /^="([^"]*)"$/.exec(cell)?.[1] ?? cell;
  return tableOf(
    grid.map((row) => row.map(unwrap)),
    wanted,
  );
}
