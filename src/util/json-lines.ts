import {
  appendFileSync,
  closeSync,
  fdatasyncSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { ErrandError, errorCode, explainFileError } from '../core/errors.ts';

/** A line that a crash or a full disk tore is passed over: every whole one still counts. */
export function parseJsonLines<Row>(text: string): Row[] {
  return text.split('\n').flatMap((line) => {
    try {
      const row = JSON.parse(line);
      return row && typeof row === 'object' ? [row as Row] : [];
    } catch {
      return [];
    }
  });
}

/** The rows of a JSON Lines file; none if there is no such file. */
export function readJsonLines<Row>(path: string): Row[] {
  try {
    return parseJsonLines(readFileSync(path, 'utf8'));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw explainFileError(error, path);
  }
}

/** Where a line stands in its file, in bytes. */
export type Place = [start: number, length: number];

const CHUNK_BYTES = 2 ** 16;

function openToRead(path: string): number | undefined {
  try {
    return openSync(path, 'r');
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw explainFileError(error, path);
  }
}

/** As `readJsonLines`, but it holds one line at a time. */
export function* eachJsonLine<Row>(path: string): Generator<[Row, Place]> {
  const file = openToRead(path);
  if (file === undefined) return;
  try {
    let [start, rest] = [0, Buffer.alloc(0)];
    for (let isOver = false; !isOver; ) {
      const chunk = Buffer.allocUnsafe(Math.max(CHUNK_BYTES, rest.length));
      const size = readSync(file, chunk);
      isOver = size === 0;
      rest = Buffer.concat([rest, isOver ? Buffer.from('\n') : chunk.subarray(0, size)]);
      for (let end = rest.indexOf(10); end >= 0; end = rest.indexOf(10)) {
        for (const row of parseJsonLines<Row>(rest.toString('utf8', 0, end))) yield [row, [start, end]];
        start += end + 1;
        rest = rest.subarray(end + 1);
      }
    }
  } catch (error) {
    throw explainFileError(error, path);
  } finally {
    closeSync(file);
  }
}

export function jsonLineAt<Row>(path: string, [start, length]: Place): Row | undefined {
  const file = openToRead(path);
  if (file === undefined) return undefined;
  try {
    const bytes = Buffer.allocUnsafe(length);
    return parseJsonLines<Row>(bytes.toString('utf8', 0, readSync(file, bytes, 0, length, start)))[0];
  } finally {
    closeSync(file);
  }
}

/**
 * Adds a row in one write, to a file that only its owner can read. A torn line before it cannot swallow it.
 * With `durable`, it outlasts a power cut too.
 */
export function appendJsonLine(path: string, row: object, durable = false): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const file = openSync(path, 'a+', 0o600);
    try {
      const { size } = fstatSync(file);
      const last = Buffer.from('\n');
      if (size > 0) readSync(file, last, 0, 1, size - 1);
      appendFileSync(file, `${last.toString() === '\n' ? '' : '\n'}${JSON.stringify(row)}\n`);
      if (durable) fdatasyncSync(file);
    } finally {
      closeSync(file);
    }
  } catch (error) {
    throw explainFileError(error, path);
  }
}

export function refuseNewerFormat(path: string, found: unknown, known: number): void {
  if (typeof found === 'number' && found > known) {
    throw new ErrandError(
      'input',
      `${path} has format version ${found}, but this Errand reads up to ${known}. Upgrade it.`,
    );
  }
}
