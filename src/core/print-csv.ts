import type { Row } from './events.ts';

const STARTS_FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;
const SIGNED_NUMBER = /^[-+]\p{Sc}?\d[\d.,]*%?$/u;

/** A cell that a spreadsheet would run gets a leading apostrophe, which makes it text. */
function printCell(cell: Row[string] | undefined): string {
  const text = String(cell ?? '');
  const runs = typeof cell === 'string' && STARTS_FORMULA.test(text) && !SIGNED_NUMBER.test(text);
  const safe = runs ? `'${text}` : text;
  return /[",;\t\r\n]|^\s|\s$/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

export const printCsvRow = (cells: readonly Row[string][]): string => cells.map(printCell).join(',');
