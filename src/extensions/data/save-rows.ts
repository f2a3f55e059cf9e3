import { accessSync, constants, existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { ErrandError, errorText, explainFileError } from '../../core/errors.ts';
import type { RunResult } from '../../core/events.ts';
import type { Reporter } from '../../core/reporter.ts';
import { nameBeside, writeAtomically } from '../../util/files.ts';
import { printRows, wholeRows } from './print-rows.ts';
import type { RowStore } from './row-store.ts';

/** Finds out before the work, not after it, that the rows could not be saved. */
export function checkWritable(file: string): void {
  if (!/\.(csv|jsonl?)$/i.test(file)) {
    throw new ErrandError('input', `--out cannot tell the format of ${file}. End its name in .csv, .json or .jsonl.`);
  }
  try {
    mkdirSync(dirname(file), { recursive: true });
    accessSync(dirname(file), constants.W_OK);
    if (existsSync(file)) accessSync(file, constants.W_OK);
  } catch (error) {
    throw explainFileError(error, file);
  }
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw explainFileError({ code: 'EISDIR' }, file);
}

/** Puts the rows in `file`, or beside it if they are only a part. With no file, or one that fails, the result has them. */
export function saveRows({ columns, rows }: RowStore, file: string | undefined, result: RunResult, reporter: Reporter) {
  const count = rows.length;
  result.collected = { count, rows: wholeRows(columns, rows) };
  if (!file) return;
  if (count === 0 && existsSync(file)) return reporter.notice(`No rows were collected, so ${file} is left as it was.`);
  try {
    const old = statSync(file, { throwIfNoEntry: false });
    const spares = old !== undefined && result.status !== 'done' && old.isFile() && old.size > 0;
    const path = spares ? nameBeside(file, 'partial') : file;
    writeAtomically(path, printRows(file, columns, rows), spares ? old.mode & 0o666 : undefined);
    result.collected = { count, file: path };
    if (spares) reporter.notice(`The run did not end done, so ${file} is left as it was.`);
  } catch (error) {
    const answer = `${errorText(error)} The rows are kept in the journal of run ${result.run}.`;
    Object.assign(result, { status: 'failed', cause: 'error', error: 'setup', answer });
  }
}
