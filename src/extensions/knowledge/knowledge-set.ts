import { existsSync, readFileSync, type Stats, statSync } from 'node:fs';
import { basename, parse, sep } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { ErrandError, errorText, explainFileError } from '../../core/errors.ts';
import { mapText } from '../../core/message.ts';
import type { Reporter } from '../../core/reporter.ts';
import { Store } from '../../retrieval/store.ts';
import { sha256 } from '../../util/digest.ts';
import { groupBy } from '../../util/group-by.ts';
import { isFile } from '../../util/paths.ts';
import { DocumentReader } from './documents/document-reader.ts';
import { findDocuments } from './documents/find-documents.ts';
import { Unreadable } from './documents/passage.ts';
import { editionOf, readerFor, whyUnread } from './documents/read-document.ts';

export const MAX_MEGABYTES = 50;
/** A file of this size takes some seconds. */
const LARGE_BYTES = 1e6;
const NAMED_OF_A_KIND = 20;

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
  /** Their paths. */
  leftOut: string[];
  skipped: { path: string; reason: string }[];
}

const isUnder = (path: string, root: string): boolean =>
  path === root || path.startsWith(root.endsWith(sep) ? root : root + sep);

const reasonFor = (error: unknown, path: string): string =>
  errorText(explainFileError(error, path)).replace(`Cannot use ${path}: `, '').replace(/\.$/, '');

const emptyReport = (): IndexReport => ({ read: 0, unchanged: 0, removed: 0, others: 0, leftOut: [], skipped: [] });

/** By extension, so that a thousand pictures do not hide the one document among them. */
function nameLeftOut(paths: string[], reporter: Reporter): void {
  for (const ofKind of groupBy(paths, (path) => parse(path).ext.toLowerCase()).values()) {
    const more =
      ofKind.length > NAMED_OF_A_KIND ? ` and ${ofKind.length - NAMED_OF_A_KIND} more (--json lists all)` : '';
    const reason = whyUnread(ofKind[0] ?? '');
    reporter.notice(`Left out ${ofKind.slice(0, NAMED_OF_A_KIND).join(', ')}${more}: ${reason}.`);
  }
}

function skip(report: IndexReport, reporter: Reporter, path: string, error: unknown): void {
  const reason = reasonFor(error, path);
  report.skipped.push({ path, reason });
  reporter.notice(`Skipped ${path}: ${reason}.`);
}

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

  /** The files and folders that were taken out of a folder that is still in the set. Its table is made on first use. */
  private get excluded(): string[] {
    const { database } = this.store;
    if (database.all("SELECT 1 FROM sqlite_master WHERE name = 'excluded'").length === 0) return [];
    return database.all<{ path: string }>('SELECT path FROM excluded').map(({ path }) => path);
  }

  /**
   * Reads what is new or changed under these absolute paths, and drops what is gone from them. With none, it does so
   * for those that were added before, less what has been taken out of them since.
   */
  async add(named: string[], indexing: Indexing): Promise<IndexReport> {
    const report = emptyReport();
    const roots = named.length > 0 ? named : this.roots;
    const { files: found, others } = findDocuments(roots, (path, error) =>
      skip(report, indexing.reporter, path, error),
    );
    await this.store.database.inTurn(async () => {
      for (const path of this.excluded.filter((one) => named.some((root) => isUnder(one, root)))) {
        this.store.database.run('DELETE FROM excluded WHERE path = ?', path);
      }
      const { excluded } = this;
      const isOut = (file: string) =>
        excluded.some((out) => isUnder(file, out) && !roots.some((root) => isUnder(root, out) && isUnder(file, root)));
      const files = found.filter((file) => !isOut(file));
      report.removed = this.noteRoots(roots, files);
      await this.addFiles(files, report, indexing);
    });
    nameLeftOut(others, indexing.reporter);
    return { ...report, others: others.length, leftOut: others };
  }

  /** Gives how many files were gone from them. */
  private noteRoots(roots: string[], files: string[]): number {
    let removed = 0;
    for (const root of roots.filter((root) => existsSync(root) && (readerFor(root) || !files.includes(root)))) {
      this.store.database.run('INSERT OR IGNORE INTO roots VALUES (?)', root);
      // Only under a root that is there: a drive that is not mounted has lost nothing.
      const gone = this.files().filter(({ path }) => isUnder(path, root) && !existsSync(path));
      for (const { path } of gone) removed += this.remove(path);
    }
    return removed;
  }

  private async addFiles(files: string[], report: IndexReport, indexing: Indexing): Promise<void> {
    const { reporter, signal } = indexing;
    const reader = new DocumentReader();
    try {
      for (const [index, path] of files.entries()) {
        await breathe(undefined, { signal });
        if (files.length > 1) reporter.progress('Reading files', index, files.length);
        try {
          report[(await this.addFile(path, reader, indexing)) ? 'read' : 'unchanged']++;
        } catch (error) {
          // An `ErrandError` is the store's, and would be the same for every file.
          if (signal.aborted || error instanceof ErrandError) throw error;
          skip(report, reporter, path, error);
        }
      }
    } finally {
      reader.close();
    }
    if (files.length > 1) reporter.progress('Reading files', files.length, files.length);
  }

  /** Reads those of these files again that have changed since they were added. Gives whether any was. */
  async refresh(paths: string[], indexing: () => Promise<Indexing>): Promise<boolean> {
    const changed = paths.filter((path) => isFile(path) && this.known(path) && !this.isCurrent(path, statSync(path)));
    if (changed.length === 0) return false;
    const report = emptyReport();
    await this.store.database.inTurn(async () => this.addFiles(changed, report, await indexing()));
    return report.read > 0;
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

  /** As `remove`, and it stays out when the folder around it is read again. */
  exclude(root: string): number {
    const { database } = this.store;
    return database.write(() => {
      const count = this.remove(root);
      if (!this.roots.some((path) => isUnder(root, path))) return count;
      database.run('CREATE TABLE IF NOT EXISTS excluded (path TEXT PRIMARY KEY)');
      database.run('INSERT OR IGNORE INTO excluded VALUES (?)', root);
      return count;
    });
  }

  private known(path: string) {
    const sql = 'SELECT size, modified, hash FROM files WHERE path = ?';
    return this.store.database.all<{ size: number; modified: number; hash: string }>(sql, path)[0];
  }

  private isCurrent(path: string, { size, mtimeMs }: Stats): boolean {
    const known = this.known(path);
    return known?.size === size && known.modified === mtimeMs && known.hash.startsWith(editionOf(path));
  }

  /** Returns whether the file had changed. */
  private async addFile(
    path: string,
    reader: DocumentReader,
    { reporter, signal, redact }: Indexing,
  ): Promise<boolean> {
    const { database } = this.store;
    const stats = statSync(path);
    if (!readerFor(path) || !stats.isFile()) throw new Unreadable(whyUnread(path));
    if (stats.size > MAX_MEGABYTES * 1e6) throw new Unreadable(`it is over the limit of ${MAX_MEGABYTES} MB. Split it`);
    if (this.isCurrent(path, stats)) return false;
    const known = this.known(path);
    const bytes = readFileSync(path);
    const hash = editionOf(path) + sha256(bytes);
    if (known?.hash === hash) {
      database.run('UPDATE files SET modified = ? WHERE path = ?', stats.mtimeMs, path);
      return false;
    }
    const isLarge = stats.size > LARGE_BYTES;
    if (isLarge) reporter.notice(`Reading ${path}`);
    const { passages, warnings } = await reader.read(path, bytes, signal);
    for (const fault of warnings) reporter.notice(`${path}: ${fault}.`);
    if (passages.length === 0 && !known) throw new Unreadable('it has no text');
    const { name } = parse(path);
    function* drafts() {
      for (const passage of passages) {
        const { title, text, place } = mapText(passage, redact);
        yield { kind: 'passage', title: [name, title].filter(Boolean).join(' > '), text, data: { place } };
      }
    }
    const show = (done: number) => isLarge && reporter.progress(`Indexing ${basename(path)}`, done, passages.length);
    await database.writeSlowly(async () => {
      await this.store.replace(path, drafts(), async (done) => {
        show(Math.min(done, passages.length - 1));
        await breathe(undefined, { signal });
      });
      const row = [path, stats.size, stats.mtimeMs, hash, Date.now()];
      database.run('INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)', ...row);
    });
    show(passages.length);
    return true;
  }
}
