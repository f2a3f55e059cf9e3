import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { parse, sep } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { ErrandError, errorText, explainFileError } from '../core/errors.ts';
import { mapText } from '../core/message.ts';
import type { Reporter } from '../core/reporter.ts';
import { findDocuments } from './documents/find-documents.ts';
import { Unreadable } from './documents/passage.ts';
import { FORMAT_NAMES, readerFor } from './documents/read-document.ts';
import { Store } from './store/store.ts';

const MAX_MEGABYTES = 50;

export interface Indexing {
  reporter: Reporter;
  signal: AbortSignal;
  redact(text: string): string;
}

export interface IndexReport {
  read: number;
  unchanged: number;
  /** Files that are no longer there. */
  removed: number;
  /** Files of other kinds, in the folders. */
  others: number;
  skipped: { path: string; reason: string }[];
}

const isUnder = (path: string, root: string): boolean =>
  path === root || path.startsWith(root.endsWith(sep) ? root : root + sep);

const reasonFor = (error: unknown, path: string): string =>
  errorText(explainFileError(error, path)).replace(`Cannot use ${path}: `, '').replace(/\.$/, '');

/** The passages of a user's files. Each file is replaced in one step, so a kill leaves its old passages or its new. */
export class KnowledgeSet {
  readonly store: Store<{ place?: string | undefined }>;

  constructor(path: string) {
    this.store = new Store(path);
  }

  /** The files and folders that were added. */
  get roots(): string[] {
    return this.store.database.all<{ path: string }>('SELECT path FROM roots').map(({ path }) => path);
  }

  files(): { path: string; passages: number; indexed: number }[] {
    return this.store.database.all(
      'SELECT path, (SELECT count(*) FROM entries WHERE owner = path) AS passages, indexed FROM files ORDER BY path',
    );
  }

  /** Reads what is new or changed under these absolute paths, and drops what is gone from them. */
  async add(roots: string[], indexing: Indexing): Promise<IndexReport> {
    const { reporter, signal } = indexing;
    const report: IndexReport = { read: 0, unchanged: 0, removed: 0, others: 0, skipped: [] };
    const skip = (path: string, error: unknown) => {
      const reason = reasonFor(error, path);
      report.skipped.push({ path, reason });
      reporter.notice(`Skipped ${path}: ${reason}.`);
    };
    const { files, others } = findDocuments(roots, skip);
    for (const root of roots.filter((root) => existsSync(root) && (readerFor(root) || !files.includes(root)))) {
      this.store.database.run('INSERT OR IGNORE INTO roots VALUES (?)', root);
      // Only under a root that is there: a drive that is not mounted has lost nothing.
      const gone = this.files().filter(({ path }) => isUnder(path, root) && !existsSync(path));
      for (const { path } of gone) report.removed += this.remove(path);
    }
    for (const [index, path] of files.entries()) {
      await breathe(undefined, { signal });
      if (files.length > 1) reporter.progress('Reading files', index, files.length);
      try {
        report[(await this.addFile(path, indexing)) ? 'read' : 'unchanged']++;
      } catch (error) {
        // An `ErrandError` is the store's, and would be the same for every file.
        if (signal.aborted || error instanceof ErrandError) throw error;
        skip(path, error);
      }
    }
    if (files.length > 1) reporter.progress('Reading files', files.length, files.length);
    return { ...report, others };
  }

  /** Whether this file, or anything in this folder, was added. */
  holds(root: string): boolean {
    return [...this.roots, ...this.files().map(({ path }) => path)].some((path) => isUnder(path, root));
  }

  /** Drops a file, or every file in a folder. Returns how many. */
  remove(root: string): number {
    const { database } = this.store;
    return database.write(() => {
      const known = database.all<{ path: string }>('SELECT path FROM files WHERE instr(path, ?) = 1', root);
      const paths = known.map(({ path }) => path).filter((path) => isUnder(path, root));
      for (const path of paths) {
        this.store.remove('owner', path);
        database.run('DELETE FROM files WHERE path = ?', path);
      }
      for (const path of this.roots) if (isUnder(path, root)) database.run('DELETE FROM roots WHERE path = ?', path);
      return paths.length;
    });
  }

  /** Returns whether the file had changed. */
  private async addFile(path: string, { reporter, signal, redact }: Indexing): Promise<boolean> {
    const { database } = this.store;
    const read = readerFor(path);
    const stats = statSync(path);
    if (!read || !stats.isFile()) throw new Unreadable(`it is not a ${FORMAT_NAMES} file`);
    if (stats.size > MAX_MEGABYTES * 1e6) throw new Unreadable(`it is over the limit of ${MAX_MEGABYTES} MB. Split it`);
    const [known] = database.all<{ size: number; modified: number; hash: string }>(
      'SELECT size, modified, hash FROM files WHERE path = ?',
      path,
    );
    if (known?.size === stats.size && known.modified === stats.mtimeMs) return false;
    const bytes = readFileSync(path);
    const hash = createHash('sha256').update(bytes).digest('hex');
    if (known?.hash === hash) {
      database.run('UPDATE files SET modified = ? WHERE path = ?', stats.mtimeMs, path);
      return false;
    }
    const passages = await read(bytes, (fault) => reporter.notice(`${path}: ${fault}.`), signal);
    if (passages.length === 0 && !known) throw new Unreadable('it has no text');
    const { name } = parse(path);
    const drafts = mapText(passages, redact).map(({ title, text, place }) => ({
      kind: 'passage',
      title: [name, title].filter(Boolean).join(' > '),
      text,
      data: { place },
    }));
    database.write(() => {
      this.store.replace(path, drafts);
      const row = [path, stats.size, stats.mtimeMs, hash, Date.now()];
      database.run('INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)', ...row);
    });
    return true;
  }
}
