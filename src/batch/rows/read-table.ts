import { readFileSync, statSync } from 'node:fs';
import { ErrandError, explainFileError } from '../../core/errors.ts';
import { whole } from '../../core/figures.ts';
import { decodeText } from '../../core/files.ts';
import { readCsv } from './read-csv.ts';
import { readJson } from './read-json.ts';
import type { Table } from './table.ts';

const MAX_MB = 50;
const MAX_ROWS = 100_000;

/** The byte order mark at each join of joined files, DOS's final Ctrl-Z, and the fence of a table from a chat. */
const DEBRIS = /(?<=^|\n)\ufeff+|\cZ\s*$|^```\w*(?=\n)|(?<=\n)```\s*$/g;

const refusal = (reason: string): ErrandError => new ErrandError('input', reason);

/** The content decides, as exports often carry the wrong ending. */
async function parse(path: string, wanted: readonly string[], sheet: string | undefined): Promise<Table> {
  if (statSync(path).size > MAX_MB * 1e6) throw refusal(`it is over the limit of ${MAX_MB} MB. Split it`);
  const bytes = readFileSync(path);
  const mark = bytes.toString('hex', 0, 4);
  if (mark === '504b0304') return (await import('./read-xlsx.ts')).readXlsx(bytes, wanted, sheet);
  if (mark === 'd0cf11e0') throw refusal('it is an old .xls workbook, or has a password. Save it as .xlsx or CSV');
  if (sheet !== undefined) throw refusal('--sheet needs an .xlsx workbook');
  const text = decodeText(bytes).replace(DEBRIS, '');
  if (text.includes('\0')) throw refusal('it holds a NUL byte, so it is damaged, or is not CSV, .xlsx or JSON Lines');
  return /\.(jsonl?|ndjson)$/i.test(path) || /^\s*(\[\s*)?\{/.test(text) ? readJson(text) : readCsv(text, wanted);
}

/** Reads CSV, .xlsx or JSON Lines. The `wanted` columns tell which row is the header, and which sheet is meant. */
export async function readTable(path: string, wanted: readonly string[], sheet?: string): Promise<Table> {
  try {
    const table = await parse(path, wanted, sheet);
    if (table.columns.length === 0) throw refusal('it is empty');
    if (table.rows.length > MAX_ROWS) throw refusal(`it has more than the limit of ${whole(MAX_ROWS)} rows. Split it`);
    return table;
  } catch (error) {
    throw error instanceof ErrandError
      ? refusal(`Cannot read ${path}: ${error.message}.`)
      : explainFileError(error, path);
  }
}
