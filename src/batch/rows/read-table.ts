import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { ErrandError, explainFileError } from '../../core/errors.ts';
import { decodeText, encodingOf } from '../../util/files.ts';
import { countItems, countRows, undecoded } from '../../util/measure-text.ts';
import { limitRows, MAX_ROWS } from './limits.ts';
import { readCsv } from './read-csv.ts';
import { readJson } from './read-json.ts';
import { readMarkdown } from './read-markdown.ts';
import type { Table } from './table.ts';

export interface Reading {
  sheet?: string | undefined;
  /** Overrules the one that is detected. */
  encoding?: string | undefined;
}

const MAX_MB = 50;

/** The byte order mark at each join of joined files, DOS's final Ctrl-Z, and the fence of a table from a chat. */
const DEBRIS = /(?<=^|\n)\ufeff+|\cZ\s*$|^```\w*(?=\n)|(?<=\n)```\s*$/g;

const refusal = (reason: string): ErrandError => new ErrandError('input', reason);

const isJson = (path: string, text: string): boolean => /\.(jsonl?|ndjson)$/i.test(path) || /^\s*(\[\s*)?\{/.test(text);

/** Counting rows takes a small part of the time and memory that reading them does. */
function refuseTooMany(path: string, bytes: Buffer): void {
  const all = undecoded(bytes);
  const [fence = ''] = /^\s*(```\w*\s*)?(\/\/.*\s*)*/.exec(all) ?? [];
  const text = all.slice(fence.length);
  const json = isJson(path, text);
  if (json && text.startsWith('[')) limitRows(countItems(text, 0, MAX_ROWS));
  else {
    const rows = countRows(text, MAX_ROWS + 1, !json);
    limitRows(rows.filled - (json ? 0 : 1), rows.all);
  }
}

function refuseGarbled(text: string, bytes: Buffer, encoding: string): void {
  if (text.includes('\0')) throw refusal('it holds a NUL byte, so it is damaged, or is not CSV, .xlsx or JSON Lines');
  const at = text.indexOf('\ufffd');
  // A Unicode file may hold that character as its own.
  if (at < 0 || /^utf-?(16|32)/i.test(encoding) || (/^utf/i.test(encoding) && isUtf8(bytes))) return;
  const line = text.slice(0, at).split('\n').length;
  throw refusal(`line ${line} is not valid ${encoding}. Name its encoding with --encoding, or save it as UTF-8`);
}

/** The content decides, as exports often carry the wrong ending. */
async function parse(path: string, wanted: readonly string[], { sheet, encoding: given }: Reading): Promise<Table> {
  if (statSync(path).size > MAX_MB * 1e6) throw refusal(`it is over the limit of ${MAX_MB} MB. Split it`);
  const bytes = readFileSync(path);
  const mark = bytes.toString('hex', 0, 4);
  if (mark === '504b0304') return (await import('./read-xlsx.ts')).readXlsx(bytes, wanted, sheet);
  if (mark === 'd0cf11e0') throw refusal('it is an old .xls workbook, or has a password. Save it as .xlsx or CSV');
  if (sheet !== undefined) throw refusal('--sheet needs an .xlsx workbook');
  refuseTooMany(path, bytes);
  const encoding = given ?? encodingOf(bytes);
  const text = decodeText(bytes, encoding).replace(DEBRIS, '');
  refuseGarbled(text, bytes, encoding);
  const table = isJson(path, text) ? readJson(text) : (readMarkdown(text, wanted) ?? readCsv(text, wanted));
  return { ...table, encoding };
}

/** Reads CSV, .xlsx, JSON or Markdown. The `wanted` columns tell which row is the header, and which sheet is meant. */
export async function readTable(path: string, wanted: readonly string[], how: Reading = {}): Promise<Table> {
  try {
    const table = await parse(path, wanted, how);
    if (table.columns.length === 0) throw refusal('it is empty');
    limitRows(table.rows.length);
    return table;
  } catch (error) {
    throw error instanceof ErrandError
      ? refusal(`Cannot read ${path}: ${error.message}.`)
      : explainFileError(error, path);
  }
}
