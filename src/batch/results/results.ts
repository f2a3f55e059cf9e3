import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { ErrandError, explainFileError } from '../../core/errors.ts';
import type { RunResult } from '../../core/events.ts';
import type { Reporter } from '../../core/reporter.ts';
import { journalPath, readJournal } from '../../runs/journal.ts';
import { summariseRun } from '../../runs/list-runs.ts';
import { mayHaveSent, recordedCalls } from '../../runs/recorded-calls.ts';
import { digest, sha256 } from '../../util/digest.ts';
import { writeAtomically } from '../../util/files.ts';
import { takeLock } from '../../util/take-lock.ts';
import { failure, type Unfinished } from '../row-runner.ts';
import type { BatchRow, Sheet, Work } from '../work.ts';
import { copyBeside, formatOf, OutFile } from './out-file.ts';
import { type RecordReader, recordReader } from './read-back.ts';
import { type Entry, RowLog } from './row-log.ts';

interface Keeping {
  out: string;
  home: string;
  /** Forget earlier results. */
  fresh?: boolean;
  /** Start the rows anew that ended other than `done`. */
  retry?: boolean;
  onResult(entry: Entry): void;
  reporter: Reporter;
}

/** An error, such as an outage, is not the row's last word. */
const isFinished = (entry: Entry | undefined): boolean => entry !== undefined && entry.result.cause !== 'error';

const countDone = ({ entries }: RowLog): number =>
  [...entries.values()].filter(({ result }) => result.status === 'done').length;

function lock(out: string): () => void {
  try {
    mkdirSync(dirname(out), { recursive: true });
    const release = takeLock(`${out}.lock`);
    if (release) return release;
  } catch (error) {
    throw explainFileError(error, out);
  }
  throw new ErrandError('input', `Another batch is writing ${out}. Wait for it, or give another --out.`);
}

/** A batch's results, from this and earlier starts: which rows are left, and where each new result goes. */
export class Results {
  readonly rowLog: RowLog;
  private readonly sheet: Sheet;
  private readonly keeping: Keeping;
  private readonly file: OutFile;
  private readonly release: () => void;
  private readonly isOtherWork: boolean;
  /** What `--fresh` replaced. It is kept until the batch has done as many rows, and for good if it was edited. */
  private previous: { path: string; done: number | undefined } | undefined;

  static async open(work: Work, sheet: Sheet, keeping: Keeping): Promise<Results> {
    const results = new Results(work, sheet, keeping, await recordReader(formatOf(keeping.out)));
    // An output that cannot be written is refused before any row runs.
    await results.file.flush().catch((error) => {
      results.release();
      throw error;
    });
    return results;
  }

  private constructor(work: Work, sheet: Sheet, keeping: Keeping, readRecords: RecordReader) {
    const { out, fresh, retry, reporter } = keeping;
    this.sheet = sheet;
    this.keeping = keeping;
    this.release = lock(out);
    try {
      const existing = statSync(out, { throwIfNoEntry: false });
      if (existing?.isDirectory()) throw explainFileError({ code: 'EISDIR' }, out);
      if (existing && !existing.isFile()) throw new ErrandError('input', `${out} is not a file. Give another --out.`);
      this.rowLog = new RowLog(`${out}.ledger`, existing !== undefined && !fresh);
      const [before, now] = [this.rowLog.work, digest([work.task, work.script, work.url])];
      const refuse = (fault: string) => new ErrandError('input', `${fault} --fresh to replace it, or another --out.`);
      if (!before && existing?.size && !fresh)
        throw refuse(`${out} exists, and no batch's ledger lies beside it. Give`);
      if (before !== now && !retry && (this.rowLog.runs.size > 0 || this.rowLog.queued)) {
        throw refuse(`${out} is from another task, script or address. Give --retry to keep its rows that are done,`);
      }
      this.isOtherWork = before !== now;
      if (fresh && existing?.size) this.setAside();
      const entries = () => [...this.current(), ...this.others()];
      this.file = new OutFile({
        path: out,
        columns: sheet.columns,
        rowLog: this.rowLog,
        entries,
        readRecords,
        reporter,
      });
      this.rowLog.open(now);
      this.file.rewrite();
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** Reports the rows that cannot be run, and gives those that are left to do. */
  begin(): BatchRow[] {
    const { rowLog } = this;
    const { home, retry } = this.keeping;
    const hasJournal = (run: string) => existsSync(journalPath(home, run));
    const hasSent = (run: string) => recordedCalls(readJournal(home, run)).some(mayHaveSent);
    const left = this.sheet.rows.filter(({ key, fault }) => {
      const entry = rowLog.entries.get(key);
      if (!fault && isFinished(entry) && (!retry || entry?.result.status === 'done')) return false;
      const run = rowLog.runs.get(key);
      // `errand resume` may have finished it since.
      const anew = isFinished(entry) && !(run && hasJournal(run) && summariseRun(home, run)?.status === 'done');
      // To resume is to go on with the old task or script, which is worth it only if that is sound and has sent something.
      const isOutdated =
        this.isOtherWork &&
        !isFinished(entry) &&
        run &&
        hasJournal(run) &&
        (entry?.result.error === 'input' || !hasSent(run));
      if (entry || isOutdated) rowLog.add({ type: 'began', key, run: anew || isOutdated ? undefined : run });
      return true;
    });
    this.file.rewrite();
    return left.filter((row) => {
      const run = rowLog.runs.get(row.key);
      const lost = run && !hasJournal(run) && `It began as run ${run}, whose journal is gone.`;
      const fault = row.fault ?? (lost && `${lost} Check what it did; --retry starts it anew.`);
      if (fault) this.add(row, failure(fault));
      return !fault;
    });
  }

  unfinished({ key }: BatchRow): Unfinished | undefined {
    const run = this.rowLog.runs.get(key);
    return run ? { run, journal: readFileSync(journalPath(this.keeping.home, run), 'utf8') } : undefined;
  }

  add({ key, number, values }: BatchRow, result: RunResult): void {
    const entry = { key, row: number, input: values, result };
    this.rowLog.add({ type: 'ended', ...entry });
    this.file.add(entry);
    this.keeping.onResult(entry);
  }

  /** The results of the input's rows, in their order. */
  current(): Entry[] {
    return this.sheet.rows.flatMap(({ key, number, values }) => {
      const result = this.rowLog.entries.get(key)?.result;
      return result ? [{ key, row: number, input: values, result }] : [];
    });
  }

  /** Resolves once the output is whole. */
  close(): Promise<void> {
    try {
      this.file.rewrite();
    } catch (error) {
      this.release();
      throw error;
    }
    const written = this.file.flush().then(() => this.settlePrevious());
    return written.finally(this.release);
  }

  private setAside(): void {
    const { out } = this.keeping;
    const old = new RowLog(`${out}.ledger`, true);
    const isUnedited = sha256(readFileSync(out)) === old.wrote;
    this.previous = { path: copyBeside(out, 'previous'), done: isUnedited ? countDone(old) : undefined };
    writeAtomically(out, '');
  }

  private settlePrevious(): void {
    const { previous, sheet, keeping } = this;
    if (!previous) return;
    const isOutdone =
      previous.done !== undefined && countDone(this.rowLog) >= Math.min(previous.done, sheet.rows.length);
    if (isOutdone) rmSync(previous.path, { force: true });
    else keeping.reporter.notice(`What ${keeping.out} held before is kept as ${previous.path}.`);
  }

  /** Work that was done is not dropped because its row has left the input, nor is what the user wrote beside it. */
  private others(): Entry[] {
    const keys = new Set(this.sheet.rows.map(({ key }) => key));
    const { entries, added } = this.rowLog;
    return [...entries.values()].filter(
      ({ key, result }) => !keys.has(key) && (result.status === 'done' || added.cells[key]),
    );
  }
}
