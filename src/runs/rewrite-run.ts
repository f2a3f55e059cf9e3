import { existsSync, readFileSync } from 'node:fs';
import { writeAtomically } from '../util/files.ts';
import { isRecord } from '../util/is-record.ts';
import { parseJsonLines } from '../util/json-lines.ts';
import { type JournalRow, journalPath, readJournal } from './journal.ts';
import { digestOf, requestsPath } from './requests.ts';

type Change = (text: string) => string;

/** What the files are read by. It stays, even if a password happens to be the same word. */
const STRUCTURE = new Set([
  'type',
  'run',
  'role',
  'model',
  'status',
  'change',
  'verdict',
  'prompt',
  '$prompt',
  'digest',
]);

function changed<Value>(value: Value, change: Change): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (Array.isArray(value)) return value.map((item) => changed(item, change)) as Value;
  if (!isRecord(value)) return value;
  const field = (key: string, item: unknown) =>
    STRUCTURE.has(key) && typeof item === 'string' ? item : changed(item, change);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, field(key, item)])) as Value;
}

/** A torn line cannot be searched, so it is blanked. */
function rewrite<Row>(path: string, edit: (row: Row, bytes: number) => object): void {
  if (!existsSync(path)) return;
  const lines = readFileSync(path, 'utf8')
    .split('\n')
    .map((line) => {
      const [row] = parseJsonLines<Row>(line);
      return row ? JSON.stringify(edit(row, Buffer.byteLength(line))) : ' '.repeat(Buffer.byteLength(line));
    });
  writeAtomically(path, lines.join('\n'), 0o600);
}

/** Changes the text of all that a run has stored so far: the one exception to a journal only growing. */
export function rewriteRun(home: string, run: string, change: Change): void {
  const asked = readJournal(home, run).flatMap((event) => (event.type === 'asked' ? [event.messages] : []));
  const digests = new Map(asked.map((messages) => [digestOf(messages), digestOf(changed(messages, change))]));
  rewrite<JournalRow>(journalPath(home, run), ({ was, ...row }, bytes) => ({
    was: was ?? bytes,
    ...changed(row, change),
  }));
  rewrite<{ digest: string }>(requestsPath(home, run), (row) => ({
    ...changed(row, change),
    digest: digests.get(row.digest) ?? row.digest,
  }));
}
