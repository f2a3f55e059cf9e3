import { unescapeFormula } from '../../core/print-csv.ts';
import { likelyDelimiters, parseCsv, patternOf, sampleCsv, splitDeclaration } from '../../util/parse-csv.ts';
import { headerNaming, type Table, tableOf } from './table.ts';

/** For a list of one column, whose commas belong to its values. */
const NO_DELIMITER = '\x1f';

/** Removes the spaces that lay a file out, as in `a, "b, c"`, and none inside quotes. */
function closeUp(text: string, delimiter: string): string {
  const mark = patternOf(delimiter);
  const cell = new RegExp(`(?<=^|${mark}) *("(?:[^"]|"")*"|[^${mark}\\n]*) *`, 'gmu');
  return text.replace(cell, (_, content: string) => content.trimEnd());
}

/** Takes off what keeps a spreadsheet from changing a value: `="007"` keeps its zeros, and `'=1+1` is not run. */
const unprotect = (cell: string): string => /^="([^"]*)"$/.exec(cell)?.[1] ?? unescapeFormula(cell);

export const readCsv = (text: string, wanted: readonly string[]): Table =>
  tableOf(
    csvGrid(text, wanted).map((row) => row.map(unprotect)),
    wanted,
  );

/** The cells as they are written. The `wanted` columns tell which delimiter is meant. */
export function csvGrid(whole: string, wanted: readonly string[]): string[][] {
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
  if (!reading) return parseCsv(whole, readings.length > 0 ? NO_DELIMITER : undefined);
  return parseCsv(reading.padded ? closeUp(text, reading.delimiter) : text, reading.delimiter);
}
