import { closeSync, constants, fstatSync, openSync, statSync, unlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import type Libsql from 'libsql';
import { ErrandError, errorCode, errorText } from '../core/errors.ts';
import { loadLibsql } from './libsql.ts';

// A lock is an exclusive transaction on an empty SQLite file: Node has no other file lock that the system frees when
// its holder dies. Nothing else in the holder's process may open that file, because closing it drops a POSIX lock.

const { O_CREAT, O_NOFOLLOW, O_TRUNC, O_WRONLY } = constants;

/** The timeout outlasts another process's `isLocked`. With no journal on disk, a kill leaves nothing to recover. */
const ACQUIRE = 'PRAGMA busy_timeout = 250; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE';

/** The connection that ran the statements; undefined if the file is locked. */
function connect(path: string, statements: string): Libsql.Database | undefined {
  const Database = loadLibsql();
  let connection: Libsql.Database | undefined;
  try {
    connection = new Database(resolve(path));
    connection.exec(statements);
    return connection;
  } catch (error) {
    connection?.close();
    if (errorCode(error) === 'SQLITE_BUSY') return undefined;
    throw new ErrandError('setup', `Cannot lock ${path}: ${errorText(error)}. Remove it, or use a local disk.`);
  }
}

export function isLocked(path: string): boolean {
  // A lock file is empty. One with content is no database, and nobody's lock.
  if (statSync(path, { throwIfNoEntry: false })?.size !== 0) return false;
  const connection = connect(path, 'PRAGMA schema_version');
  connection?.close();
  return !connection;
}

/** Returns the function that releases the lock and removes its file; or undefined, while another holder lives. */
export function takeLock(path: string): (() => void) | undefined {
  if (isLocked(path)) return undefined;
  // While this is open, no other file can get its inode number.
  const file = openSync(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0o600);
  const { ino } = fstatSync(file, { bigint: true });
  const isAtPath = () => statSync(path, { bigint: true, throwIfNoEntry: false })?.ino === ino;
  let connection: Libsql.Database | undefined;
  try {
    connection = connect(path, ACQUIRE);
  } finally {
    if (!connection) closeSync(file);
  }
  if (!connection) return undefined;

  const release = () => {
    if (!connection.open) return;
    try {
      if (isAtPath()) unlinkSync(path);
    } catch {
      // Windows does not remove an open file. It stays, unlocked.
    }
    connection.close();
    closeSync(file);
  };
  if (isAtPath()) return release;
  // The last holder removed the file after it was opened here, so this lock keeps nobody out.
  release();
  return takeLock(path);
}
