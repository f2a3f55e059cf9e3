import { ErrandError, errorText } from '../../core/errors.ts';
import type { Table, TableRow } from './table.ts';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** The value, and the same with each number as it was written: a long id or `1.10` would not survive as a number. */
function parseTwice(text: string): [unknown, unknown] {
  const quoted = () => text.replace(STRING_OR_NUMBER, (token) => (token.startsWith('"') ? token : `"${token}"`));
  return [JSON.parse(text), JSON.parse(quoted())];
}

function rowOf(number: number, value: unknown, asWritten: unknown): TableRow {
  if (!value || typeof value !== 'object' || Array.isArray(value)) {
    return { number, values: {}, fault: 'It is not a JSON object such as {"name": "Ada"}.' };
  }
  const cells = Object.entries(value).map(([key, cell]) => {
    const nested = cell !== null && typeof cell === 'object';
    return [key, nested ? JSON.stringify(cell) : String((asWritten as Record<string, unknown>)[key] ?? '')];
  });
  return { number, values: Object.fromEntries(cells) };
}

function readList(text: string): TableRow[] {
  try {
    const [items, asWritten] = parseTwice(text) as [unknown[], unknown[]];
    return items.map((item, index) => rowOf(index + 1, item, asWritten[index]));
  } catch (error) {
    throw new ErrandError('input', `it is neither a JSON list nor one object a line (${errorText(error)})`);
  }
}

function readLine(line: string, index: number): TableRow[] {
  if (!line.trim()) return [];
  try {
    return [rowOf(index + 1, ...parseTwice(line.trim()))];
  } catch (error) {
    return [{ number: index + 1, values: {}, fault: `It is not JSON: ${errorText(error)}.` }];
  }
}

/** One object a line, or a list of objects. */
export function readJson(text: string): Table {
  const rows = /^\s*\[/.test(text) ? readList(text) : text.split('\n').flatMap(readLine);
  const [first] = rows;
  if (first && rows.every(({ fault }) => fault)) {
    throw new ErrandError('input', `it has no whole JSON object on a line of its own (see row ${first.number})`);
  }
  return { columns: [...new Set(rows.flatMap(({ values }) => Object.keys(values)))], rows };
}
