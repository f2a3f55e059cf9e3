import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync, renameSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import pLimit from 'p-limit';
import { ErrandError, explainFileError } from '../../core/errors.ts';
import { escapeFormula, joinCells, printCsvRow } from '../../core/print-csv.ts';
import type { Reporter } from '../../core/reporter.ts';
import { type Content, nameBeside, piecesOf, writeAtomically } from '../../util/files.ts';
import { cellOf, type Values } from '../rows/table.ts';
import { printXlsx } from './print-xlsx.ts';
import { addedIn, type RecordReader, recordsByKey } from './read-back.ts';
import { ResultTable } from './result-table.ts';
import type { Entry, RowLog } from './row-log.ts';

/** A file that cannot be added to is written whole, at most a twentieth of the time. */
const REST_TO_WORK = 20;

const recordOf = ({ row, input, result }: Entry) => ({ row, input, ...result });

function hashOf(content: Content) {
  const hash = createHash('sha256');
  for (const piece of piecesOf(content)) hash.update(piece);
  return hash;
}

export function formatOf(path: string): string {
  const format = extname(path).toLowerCase();
  if (['.csv', '.xlsx', '.jsonl', '.json'].includes(format)) return format;
  const advice = 'End its name in .csv, .xlsx, .jsonl or .json.';
  throw new ErrandError('input', `--out cannot tell the format of ${path}. ${advice}`);
}

/** Copies a file to a free name beside it, no more readable than it is, and gives that name. */
export function copyBeside(path: string, word: string): string {
  const copy = nameBeside(path, word);
  writeAtomically(copy, readFileSync(path), statSync(path).mode & 0o666);
  return copy;
}

interface OutFileSetup {
  path: string;
  /** The input's. */
  columns: string[];
  rowLog: RowLog;
  /** In the order of the input. They are read as they are needed, as all together may be large. */
  entries(): Iterable<Entry>;
  readRecords: RecordReader;
  reporter: Reporter;
}

interface Draft {
  /** The batch's own. */
  columns: string[];
  /** On the clock of `performance.now()`. */
  began: number;
}

/** Shows results as they come, in the format that its name ends in, and loses nothing that its owner adds. */
export class OutFile {
  private readonly setup: OutFileSetup;
  private readonly format: string;
  private readonly table: ResultTable;
  /** A workbook is made in the background, one at a time. */
  private readonly queue = pLimit(1);
  private failure: unknown;
  private restsUntil = 0;
  /** A result has come that the file lacks. */
  private isBehind = false;
  /** How the file looked when it was last read or written. */
  private stamp = '';
  /** Of its content, while that is as the batch wrote it. */
  private hash: ReturnType<typeof hashOf> | undefined;
  /** The keys of the rows that it has, while it is as somebody else saved it. */
  private edited: Set<string> | undefined;

  constructor(setup: OutFileSetup) {
    this.setup = setup;
    this.format = formatOf(setup.path);
    this.table = new ResultTable(setup.columns);
  }

  add(entry: Entry): void {
    this.isBehind = true;
    const isWider = this.table.widen(entry);
    if (this.format !== '.csv' && this.format !== '.jsonl') {
      if (performance.now() >= this.restsUntil) this.rewrite();
    } else if (!this.hash || this.isEditedSince() || (isWider && this.format === '.csv')) this.rewrite();
    else this.append(entry);
  }

  /** Writes every result, in the order of the input. A file that was edited is left alone while nothing is new. */
  rewrite(): void {
    if (this.failure) throw this.failure;
    if (this.format !== '.xlsx') {
      const draft = this.draft();
      if (draft) this.save(draft, () => this.print());
    } else if (this.queue.pendingCount === 0) void this.queue(() => this.rewriteWorkbook());
  }

  /** Resolves once the file is as the last `rewrite` asked. */
  async flush(): Promise<void> {
    await this.queue(() => {});
    if (this.failure) throw this.failure;
  }

  private async rewriteWorkbook(): Promise<void> {
    try {
      for (let draft = this.draft(); draft; draft = this.draft()) {
        const rows = Array.from(this.setup.entries(), (entry) => [
          ...this.table.cells(entry),
          ...this.addedCells(entry),
        ]);
        const content = await printXlsx([this.header(), ...rows]);
        if (!this.isEditedSince()) return this.save(draft, content);
        // It was saved meanwhile, so those edits are taken in first.
        this.isBehind = true;
      }
    } catch (error) {
      this.failure = error;
    }
  }

  /** What is to be written, if anything is. */
  private draft(): Draft | undefined {
    const began = performance.now();
    this.readEdits();
    for (const entry of this.setup.entries()) {
      this.table.widen(entry);
      this.isBehind ||= !this.edited?.has(entry.key);
    }
    if (this.edited && !this.isBehind) return undefined;
    this.isBehind = false;
    return { columns: this.ownColumns(this.setup.entries()), began };
  }

  private save({ columns, began }: Draft, content: Content): void {
    const { path, rowLog, reporter } = this.setup;
    if (this.edited) {
      const carried = rowLog.added.columns.length > 0 ? ' The columns that were added stay in both.' : '';
      reporter.notice(`${path} may hold your edits, so it is kept as ${copyBeside(path, 'edited')}.${carried}`);
    }
    const hash = hashOf(content);
    if (!this.hash || hash.copy().digest('hex') !== rowLog.wrote) {
      writeAtomically(path, content);
      this.noteWritten(hash, columns);
    }
    this.restsUntil = began + (performance.now() - began) * REST_TO_WORK;
  }

  /** Takes in what somebody else has saved. The row log keeps the columns that they added. */
  private readEdits(): void {
    const { path, rowLog } = this.setup;
    const stats = statSync(path, { throwIfNoEntry: false });
    if (this.stampNow() === this.stamp) return;
    this.stamp = this.stampNow();
    [this.hash, this.edited] = [undefined, undefined];
    // Results are read back, which a device or a pipe would not allow.
    if (stats && !stats.isFile()) renameSync(path, nameBeside(path, 'edited'));
    if (!stats?.isFile() || stats.size === 0) return;
    const bytes = readFileSync(path);
    const hash = hashOf(bytes);
    if (hash.copy().digest('hex') === rowLog.wrote) {
      this.hash = hash;
      return;
    }
    const records = recordsByKey(this.setup.readRecords(bytes), rowLog.entries());
    const own = new Set([...rowLog.columns, ...this.ownColumns(rowLog.entries())]);
    rowLog.add({ type: 'added', ...addedIn(records, own, rowLog.added) });
    this.edited = new Set(records.keys());
  }

  private stampNow(): string {
    const stats = statSync(this.setup.path, { throwIfNoEntry: false });
    return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
  }

  /** A device in its place is written to as it is, so that it gives its own error. */
  private isEditedSince(): boolean {
    const isDevice = statSync(this.setup.path, { throwIfNoEntry: false })?.isCharacterDevice();
    return !isDevice && this.stampNow() !== this.stamp;
  }

  private ownColumns(entries: Iterable<Entry>): string[] {
    if (this.format.startsWith('.json')) {
      const names = new Set<string>();
      for (const entry of entries) for (const name of Object.keys(recordOf(entry))) names.add(name);
      return [...names];
    }
    const table = new ResultTable(this.setup.columns);
    for (const entry of entries) table.widen(entry);
    // In CSV, a name that a spreadsheet would run has an apostrophe.
    return table.header().flatMap((name) => (/^\w/.test(name) ? [name.trim()] : [name.trim(), `'${name}`]));
  }

  private noteWritten(hash: ReturnType<typeof hashOf>, own: string[]): void {
    const { rowLog } = this.setup;
    [this.hash, this.edited, this.stamp] = [hash, undefined, this.stampNow()];
    const columns = own.filter((name) => !rowLog.columns.has(name));
    rowLog.add({ type: 'wrote', digest: hash.copy().digest('hex'), ...(columns.length > 0 && { columns }) });
  }

  private addedColumns(): string[] {
    const { added, columns } = this.setup.rowLog;
    return added.columns.filter((name) => !columns.has(name) && !this.setup.columns.includes(name));
  }

  private addedCells({ key }: Entry): string[] {
    const cells = (this.setup.rowLog.added.cells[key] ?? {}) as Values;
    return this.addedColumns().map((name) => cellOf(cells, name) ?? '');
  }

  private record(entry: Entry): object {
    return { ...recordOf(entry), ...this.setup.rowLog.added.cells[entry.key] };
  }

  /** The user's own cells are left as they are, formulas too. */
  private line(entry: Entry): string {
    if (this.format === '.jsonl') return `${JSON.stringify(this.record(entry))}\n`;
    return `${joinCells([...this.table.cells(entry).map(escapeFormula), ...this.addedCells(entry)])}\n`;
  }

  private header(): string[] {
    return [...this.table.header(), ...this.addedColumns()];
  }

  private *print(): Generator<string> {
    const isList = this.format === '.json';
    if (this.format === '.csv') yield `${printCsvRow(this.header())}\n`;
    let before = '[';
    for (const entry of this.setup.entries()) {
      yield isList ? before + JSON.stringify([this.record(entry)], null, 2).slice(1, -2) : this.line(entry);
      before = ',';
    }
    if (isList) yield before === '[' ? '[]\n' : '\n]\n';
  }

  private append(entry: Entry): void {
    const line = this.line(entry);
    try {
      appendFileSync(this.setup.path, line);
    } catch (error) {
      throw explainFileError(error, this.setup.path);
    }
    this.isBehind = false;
    if (this.hash) this.noteWritten(this.hash.update(line), this.ownColumns([entry]));
  }
}
