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
