import type Papa from 'papaparse';
import { requireModule } from '../util/require-module.ts';
import type { Row } from './events.ts';

type Cell = Row[string];

/** With the apostrophes that it may have of its own, so that taking one off always gives the value back. */
const FORMULA = /^'*(?![-+]\p{Sc}?\d[\d.,]*%?$)(\s*[=+\-@＝＋－＠]|[\t\r])/u;

/** A spreadsheet may split at semicolons or tabs, and what follows one must not become a cell of its own. */
const quotes = (cell: Cell): boolean => /[;\t]|^\s|\s$/.test(String(cell));

/** A cell that a spreadsheet would run gets a leading apostrophe, which makes it text. A signed number does not. */
export const escapeFormula = (cell: Cell): Cell => (typeof cell === 'string' && FORMULA.test(cell) ? `'${cell}` : cell);

export const unescapeFormula = (cell: string): string => (cell[0] === "'" && FORMULA.test(cell) ? cell.slice(1) : cell);

export const joinCells = (cells: readonly Cell[]): string =>
  requireModule<typeof Papa>('papaparse').unparse([cells], { quotes });

export const printCsvRow = (cells: readonly Cell[]): string => joinCells(cells.map(escapeFormula));
