import type { Row } from './events.ts';

const STARTS_FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;
const SIGNED_NUMBER = /^[-+]\p{Sc}?\d[\d.,]*%?$/u;

export const quoteCell = (text: string): string =>
  /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;

/** A cell that a spreadsheet would run gets a leading apostrophe, which makes it text. */
function printCell(cell: Row[string] | undefined): string {
  const text = String(cell ?? '');
  const runs = typeof cell === 'string' && STARTS_FORMULA.test(text) && !SIGNED_NUMBER.test(text);
  return quoteCell(runs ? `'${text}` : text);
}

export const printCsvRow = (cells: readonly Row[string][]): string => cells.map(printCell).join(',');
