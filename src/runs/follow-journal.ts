import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import type { EventOf, RunEvent } from '../core/events.ts';
import { parseJsonLines, refuseNewerFormat } from '../core/json-lines.ts';
import { JOURNAL_VERSION, type JournalRow, journalPath } from './journal.ts';

/** An event, but a request to a model comes without its text, which is most of a journal. */
export type LightEvent = Exclude<RunEvent, { type: 'asked' }> | Pick<EventOf<'asked'>, 'type' | 'role' | 'at' | 'step'>;

function bytesFrom(path: string, offset: number): Buffer {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(file).size - offset));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, offset));
  } finally {
    closeSync(file);
  }
}

/** The whole lines that a journal has after `offset`, each with the offset to go on from. */
export function* journalAfter(home: string, run: string, offset: number): Generator<[LightEvent, next: number]> {
  const path = journalPath(home, run);
  if (!existsSync(path)) return;
  const bytes = bytesFrom(path, offset);
  for (let start = 0, end = bytes.indexOf('\n'); end >= 0; start = end + 1, end = bytes.indexOf('\n', start)) {
    const [row] = parseJsonLines<JournalRow>(bytes.toString('utf8', start, end));
    if (!row) continue;
    const { version, repeats: _repeats, ...event } = row;
    refuseNewerFormat(path, version, JOURNAL_VERSION);
    const { at, step } = event;
    yield [event.type === 'asked' ? { type: 'asked', role: event.role, at, step } : event, offset + end + 1];
  }
}
