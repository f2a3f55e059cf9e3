import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import type { EventOf, RunEvent } from '../core/events.ts';
import { parseJsonLines, refuseNewerFormat } from '../util/json-lines.ts';
import { JOURNAL_VERSION, type JournalRow, journalPath } from './journal.ts';

/** An event, but a request to a model comes without its text, which is most of a journal. */
export type LightEvent = Exclude<RunEvent, { type: 'asked' }> | Pick<EventOf<'asked'>, 'type' | 'role' | 'at' | 'step'>;

function bytesFrom(path: string, offset: number, most = Number.POSITIVE_INFINITY): Buffer {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(Math.min(most, Math.max(0, fstatSync(file).size - offset)));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, offset));
  } finally {
    closeSync(file);
  }
}

const REWRITTEN = /^\{"was":(\d+),/;
const HEAD_BYTES = 24;

/**
 * The whole lines that a journal has after `offset`, each with the offset to go on from. Offsets count the lines as
 * they were first written, so they hold when a password is taken out of them.
 */
export function* journalAfter(home: string, run: string, offset: number): Generator<[LightEvent, next: number]> {
  const path = journalPath(home, run);
  if (!existsSync(path)) return;
  const isRewritten = REWRITTEN.test(bytesFrom(path, 0, HEAD_BYTES).toString());
  let next = isRewritten ? 0 : offset;
  const bytes = bytesFrom(path, next);
  for (let start = 0, end = bytes.indexOf('\n'); end >= 0; start = end + 1, end = bytes.indexOf('\n', start)) {
    const was = isRewritten && REWRITTEN.exec(bytes.toString('utf8', start, start + HEAD_BYTES))?.[1];
    next += (was ? Number(was) : end - start) + 1;
    if (next <= offset) continue;
    const [row] = parseJsonLines<JournalRow>(bytes.toString('utf8', start, end));
    if (!row) continue;
    const { version, repeats: _repeats, was: _was, ...event } = row;
    refuseNewerFormat(path, version, JOURNAL_VERSION);
    const { at, step } = event;
    yield [event.type === 'asked' ? { type: 'asked', role: event.role, at, step } : event, next];
  }
}
