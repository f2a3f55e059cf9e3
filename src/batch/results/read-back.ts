import { ErrandError } from '../../core/errors.ts';
import { parseJson } from '../../core/numeral.ts';
import { decodeText } from '../../util/files.ts';
import { groupBy } from '../../util/group-by.ts';
import { isRecord } from '../../util/is-record.ts';
import { csvGrid } from '../rows/read-csv.ts';
import { tableOf } from '../rows/table.ts';
import type { Added, Entry } from './row-log.ts';

type Cells = Record<string, unknown>;

/** The rows of an output file that somebody may have edited; none if it can no longer be read. */
export type RecordReader = (bytes: Buffer) => Cells[];

function jsonRecords(text: string): unknown[] {
  try {
    return [parseJson(text)].flat();
  } catch {
    return [];
  }
}

export async function recordReader(format: string): Promise<RecordReader> {
  if (format === '.json') return (bytes) => jsonRecords(decodeText(bytes)).filter(isRecord);
  if (format === '.jsonl') return (bytes) => decodeText(bytes).split('\n').flatMap(jsonRecords).filter(isRecord);
  const xlsx = format === '.xlsx' ? await import('../rows/read-xlsx.ts') : undefined;
  const wanted = ['answer', 'steps', 'run'];
  return (bytes) => {
    try {
      // The user's own cells are written back as they are, so they keep what protects them.
      const { rows, hidden = [] } = xlsx
        ? xlsx.readXlsx(bytes, wanted, undefined)
        : tableOf(csvGrid(decodeText(bytes), wanted), wanted);
      return [...rows, ...hidden].map(({ values }) => values);
    } catch (error) {
      if (error instanceof ErrandError) return [];
      throw error;
    }
  };
}

/** The record of each row, by its key. It is known by the id of its run or, if it never ran, by its input. */
export function recordsByKey(records: Cells[], entries: Iterable<Entry>): Map<string, Cells> {
  const byRun = new Map<string, string>();
  const neverRan: Entry[] = [];
  for (const entry of entries) {
    if (entry.result.run) byRun.set(entry.result.run, entry.key);
    else neverRan.push(entry);
  }
  const columns = [...new Set(neverRan.flatMap(({ input }) => Object.keys(input)))];
  const inputOf = (cells: Cells) => JSON.stringify(columns.map((name) => String(cells[name] ?? '').replace(/^'+/, '')));
  const byInput = groupBy(neverRan, ({ input }) => inputOf(input));
  const found = new Map<string, Cells>();
  for (const record of records) {
    const run = Object.values(record).findLast((cell) => byRun.has(String(cell)));
    const input = isRecord(record.input) ? record.input : record;
    const key = byRun.get(String(run)) ?? byInput.get(inputOf(input))?.shift()?.key;
    if (key && !found.has(key)) found.set(key, record);
  }
  return found;
}

/** What the records hold beyond the batch's own columns. A row that they lack keeps what it had `before`. */
export function addedIn(records: Map<string, Cells>, own: ReadonlySet<string>, before: Added): Added {
  if (records.size === 0) return before;
  const columns = new Set<string>();
  const cells = { ...before.cells };
  for (const [key, record] of records) {
    const added = Object.entries(record).filter(([name]) => !own.has(name));
    for (const [name] of added) columns.add(name);
    const filled = added.filter(([, cell]) => cell !== '');
    if (filled.length > 0) cells[key] = Object.fromEntries(filled);
    else delete cells[key];
  }
  return { columns: [...columns], cells };
}
