import Papa from 'papaparse';
import { ErrandError } from '../core/errors.ts';

const DELIMITERS = ['\t', ';', ',', '|'];

/** How far down a header is looked for. */
export const SAMPLE_ROWS = 50;

export const filledCells = (row: readonly string[]): number => row.filter((cell) => cell.trim()).length;

/** A delimiter as it stands in a regular expression with the flag `u`. */
export const patternOf = (delimiter: string): string => `\\u{${delimiter.codePointAt(0)?.toString(16)}}`;

/** Quotes anew the cells that only begin with a quote, as `"Big" Joe` does, or hold bare ones, as `"5" nail"` does. */
function requote(text: string, delimiter: string): string {
  const mark = patternOf(delimiter);
  const cell = new RegExp(`(?<=^|[${mark}\\n])("[^"]*"(?:"[^"]*")*)([^${mark}\\n]*)`, 'gu');
  return text.replace(cell, (whole, quoted: string, rest: string) => {
    // A quote that is never closed pairs with the one that opens a later cell.
    if (!rest.trim() || quoted.includes('\n') || quoted.endsWith(`${delimiter}"`)) return whole;
    const isWrapped = rest.endsWith('"') && !/^[^"]*\s"[^"]*"$/.test(rest);
    return `"${(isWrapped ? whole.slice(1, -1) : whole).replaceAll('"', '""')}"`;
  });
}

const SAMPLE_CHARACTERS = 1_000_000;

/** Papa's fast mode would split the whole text. */
export const sampleCsv = (text: string, delimiter: string): string[][] =>
  Papa.parse<string[]>(requote(text.slice(0, SAMPLE_CHARACTERS), delimiter), {
    delimiter,
    newline: '\n',
    preview: SAMPLE_ROWS,
    fastMode: false,
  }).data;

/** Best first: the one that gives the most rows one width; of several, the one that makes them widest. */
export function likelyDelimiters(text: string): string[] {
  const trials = DELIMITERS.map((delimiter) => {
    const widths = sampleCsv(text, delimiter)
      .filter((row) => row.length > 1 && filledCells(row) > 0)
      .map(({ length }) => length);
    const fits = widths.map((width) => widths.filter((other) => other === width).length * 1000 + width);
    return { delimiter, fit: Math.max(0, ...fits) };
  });
  return trials.sort((a, b) => b.fit - a.fit).map(({ delimiter }) => delimiter);
}

/** Takes off the `sep=;` line by which a spreadsheet is told the delimiter. */
export function splitDeclaration(whole: string): { text: string; declared: string | undefined } {
  const [declaration = '', declared] = /^"?sep=(.)"?\n/i.exec(whole) ?? [];
  return { text: whole.slice(declaration.length), declared };
}

/** Cells as they stand, in text that `decodeText` gave. Empty rows are kept, so rows count as in a spreadsheet. */
export function parseCsv(whole: string, chosen?: string): string[][] {
  const { text, declared } = splitDeclaration(whole);
  const delimiter = chosen ?? declared ?? likelyDelimiters(text)[0] ?? ',';
  const { data, errors } = Papa.parse<string[]>(requote(text, delimiter), { delimiter, newline: '\n' });
  const fault = errors.find(({ type }) => type === 'Quotes');
  if (!fault) return data;
  const how = fault.code === 'MissingQuotes' ? 'is never closed' : 'is not closed at the end of its cell';
  throw new ErrandError('input', `a quote in row ${(fault.row ?? 0) + 1} ${how}`);
}

/** The index of the header, or -1 if no cell is filled. What stands above it, such as a title, fills few columns. */
export function findHeader(rows: readonly string[][]): number {
  const widest = Math.max(0, ...rows.slice(0, SAMPLE_ROWS).map(filledCells));
  return rows.findIndex((row) => filledCells(row) > widest / 2);
}
