import { ErrandError, errorText } from '../../core/errors.ts';
import { Numeral, parseJson, stringifyJson } from '../../core/numeral.ts';
import { isRecord } from '../../util/is-record.ts';
import { replaceNumbers, strictJson } from '../../util/loose-json.ts';
import type { Table, TableRow } from './table.ts';

/** Undefined if it holds only comments. */
function parse(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    // Python writes a missing number as NaN.
    const strict = replaceNumbers(strictJson(text), (number) => (number === 'NaN' ? 'null' : number));
    return strict.trim() ? parseJson(strict) : undefined;
  }
}

function rowOf(number: number, value: unknown): TableRow {
  if (!isRecord(value) || value instanceof Numeral) {
    return { number, values: {}, fault: 'It is not a JSON object such as {"name": "Ada"}.' };
  }
  const textOf = (cell: unknown) => (typeof cell === 'string' ? cell : cell === null ? '' : stringifyJson(cell));
  return { number, values: Object.fromEntries(Object.entries(value).map(([key, cell]) => [key, textOf(cell)])) };
}

function readList(text: string): TableRow[] {
  try {
    return (parse(text) as unknown[]).map((item, index) => rowOf(index + 1, item));
  } catch (error) {
    throw new ErrandError('input', `it is neither a JSON list nor one object a line (${errorText(error)})`);
  }
}

function readLine(line: string, index: number): TableRow[] {
  if (!line.trim()) return [];
  try {
    const value = parse(line.trim());
    return value === undefined ? [] : [rowOf(index + 1, value)];
  } catch (error) {
    return [{ number: index + 1, values: {}, fault: `It is not JSON: ${errorText(error)}.` }];
  }
}

/** One object a line, or a list of objects. */
export function readJson(text: string): Table {
  const rows = /^\s*(\/\/.*\n\s*)*\[/.test(text) ? readList(text) : text.split('\n').flatMap(readLine);
  const [first] = rows;
  if (first && rows.every(({ fault }) => fault)) {
    throw new ErrandError('input', `it has no whole JSON object on a line of its own (see row ${first.number})`);
  }
  return { columns: [...new Set(rows.flatMap(({ values }) => Object.keys(values)))], rows };
}
