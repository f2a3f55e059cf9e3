import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import type Libsql from 'libsql';
import pLimit, { type LimitFunction } from 'p-limit';
import { ErrandError, errorText, explainFileError } from '../core/errors.ts';
import { refuseNewerFormat } from '../util/json-lines.ts';
import { loadLibsql } from '../util/libsql.ts';

const VERSION = 1;
const BUSY_SECONDS = 60;
const RETRY_MS = 20;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, owner TEXT NOT NULL, title TEXT NOT NULL,
    text TEXT NOT NULL, data TEXT NOT NULL, created INTEGER NOT NULL, expires INTEGER);
  CREATE INDEX IF NOT EXISTS entries_by_owner ON entries (owner);
  CREATE INDEX IF NOT EXISTS entries_by_expiry ON entries (expires) WHERE expires IS NOT NULL;
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    title, text, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2');
  CREATE TABLE IF NOT EXISTS vectors (id INTEGER PRIMARY KEY, vector BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS signs (id INTEGER PRIMARY KEY, bits BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS unembedded (id INTEGER PRIMARY KEY);
  CREATE TABLE IF NOT EXISTS embedder (id INTEGER PRIMARY KEY CHECK (id = 1), model TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS files (
    path TEXT PRIMARY KEY, size INTEGER NOT NULL, modified REAL NOT NULL, hash TEXT NOT NULL, indexed INTEGER NOT NULL);
  CREATE TABLE IF NOT EXISTS roots (path TEXT PRIMARY KEY);
  CREATE TRIGGER IF NOT EXISTS entry_removed AFTER DELETE ON entries BEGIN
    DELETE FROM words WHERE rowid = old.id;
    DELETE FROM vectors WHERE id = old.id;
    DELETE FROM signs WHERE id = old.id;
    DELETE FROM unembedded WHERE id = old.id;
  END;
  PRAGMA user_version = ${VERSION};`;

const FAULTS: [RegExp, string][] = [
  [/locked|busy/i, `another process has held it for ${BUSY_SECONDS} s. Try again once that has finished`],
  [/not a database|malformed|corrupt/i, 'it is damaged. Restore it from a backup, or move it away to start afresh'],
  [/disk is full|I\/O error/i, 'the disk is full or failing. Free some space and try again'],
  [/readonly|unable to open/i, 'it cannot be written. Change its permissions, or set ERRAND_HOME'],
];

/** libSQL aborts the process if it is given a boolean. */
type Value = string | number | null | Buffer;

/** By file, the work that this process has under way or waiting, and the connections that are in a slow write. */
const queues = new Map<string, LimitFunction>();
const writing = new Map<string, Database>();

/** One libSQL file, which several processes may use at once. */
export class Database {
  private readonly path: string;
  private readonly connection: Libsql.Database;
  private readonly statements = new Map<string, Libsql.Statement>();
  private writes = 0;
  private inTransaction = false;

  constructor(path: string) {
    this.path = path;
    try {
      mkdirSync(dirname(path), { recursive: true });
      // Only if it is new: closing any descriptor of the file would drop the locks that this process holds on it.
      if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
    } catch (error) {
      throw explainFileError(error, path);
    }
    this.connection = this.explained(() => new (loadLibsql())(path));
    this.exec(`PRAGMA busy_timeout = ${BUSY_SECONDS * 1000}; PRAGMA secure_delete = ON`);
    const version = this.all<{ user_version: number }>('PRAGMA user_version')[0]?.user_version;
    refuseNewerFormat(path, version, VERSION);
    if (version === VERSION) return;
    this.useWriteAheadLog();
    this.write(() => this.exec(SCHEMA));
  }

  /** Differs whenever the content may. */
  get revision(): string {
    return `${this.all<{ data_version: number }>('PRAGMA data_version')[0]?.data_version}/${this.writes}`;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.explained(() => this.statement(sql).all(values) as Row[]);
  }

  /** Gives the id of the row that was inserted last. */
  run(sql: string, ...values: Value[]): number {
    this.writes++;
    return Number(this.explained(() => this.statement(sql).run(values)).lastInsertRowid);
  }

  /** Another connection of this process is writing. To wait for it would stop it too. */
  get isHeld(): boolean {
    return (writing.get(this.path) ?? this) !== this;
  }

  /** Starts `work` once all that this process gave before it for this file has ended. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const queue = queues.get(this.path) ?? pLimit(1);
    queues.set(this.path, queue);
    return queue(work);
  }

  /** As `write`, for work that pauses so that it can be interrupted. Call it `inTurn`. */
  async writeSlowly(work: () => Promise<void>): Promise<void> {
    this.begin('BEGIN IMMEDIATE');
    writing.set(this.path, this);
    try {
      await work();
      this.exec('COMMIT');
    } finally {
      writing.delete(this.path);
      this.end();
    }
  }

  /** All of `work` happens, or none of it. */
  write<Result>(work: () => Result): Result {
    if (this.isHeld) throw new ErrandError('setup', `Cannot use ${this.path} while a file is being added. Try again.`);
    return this.transaction('BEGIN IMMEDIATE', work);
  }

  /** `work` sees one state of the file, whatever other processes write meanwhile. */
  read<Result>(work: () => Result): Result {
    return this.transaction('BEGIN', work);
  }

  close(): void {
    // The connection lives until its statements are collected, so the log is folded into the file now.
    if (this.writes > 0) this.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)');
    this.statements.clear();
    this.connection.close();
  }

  private transaction<Result>(begin: string, work: () => Result): Result {
    if (this.inTransaction) return work();
    this.begin(begin);
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } finally {
      this.end();
    }
  }

  private begin(statement: string): void {
    this.exec(statement);
    this.inTransaction = true;
  }

  private end(): void {
    this.inTransaction = false;
    if (this.connection.inTransaction) this.exec('ROLLBACK');
  }

  /** SQLite does not wait for the lock that this takes, so two new processes must take turns themselves. */
  private useWriteAheadLog(): void {
    for (const deadline = Date.now() + BUSY_SECONDS * 1000; ; ) {
      try {
        this.exec('PRAGMA journal_mode = WAL');
        return;
      } catch (error) {
        const busy = error instanceof Error && /locked|busy/i.test(errorText(error.cause));
        if (!busy || Date.now() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
      }
    }
  }

  private statement(sql: string): Libsql.Statement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private exec(sql: string): void {
    this.explained(() => this.connection.exec(sql));
  }

  private explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      const fault = FAULTS.find(([sign]) => sign.test(errorText(error)))?.[1];
      throw fault ? new ErrandError('setup', `Cannot use ${this.path}: ${fault}.`, { cause: error }) : error;
    }
  }
}
