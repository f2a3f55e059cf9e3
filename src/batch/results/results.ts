import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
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
import { wasRefused } from '../watch-row.ts';
import type { BatchRow, Sheet, Work } from '../work.ts';
import { followRows } from './follow-rows.ts';
import { copyBeside, formatOf, OutFile } from './out-file.ts';
import { type RecordReader, recordReader } from './read-back.ts';
import { type Entry, type Outcome, RowLog } from './row-log.ts';

interface Keeping {
  out: string;
  home: string;
  /** Forget earlier results. */
  fresh?: boolean;
  /** Start the rows anew that ended other than `done`, unless they may have taken effect. */
  retry?: boolean;
  /** The numbers of the rows to start anew even so. */
  resend?: number[];
  onResult(entry: Entry): void;
  reporter: Reporter;
}

/** An error, such as an outage, is not the row's last word. */
const isFinished = ({ cause }: Outcome): boolean => cause !== 'error';

const countDone = ({ outcomes }: RowLog): number =>
  [...outcomes.values()].filter(({ status }) => status === 'done').length;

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
  private readonly isScript: boolean;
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
    this.isScript = work.script !== undefined;
    const absent = keeping.resend?.find((wanted) => !sheet.rows.some(({ number }) => number === wanted));
    if (absent) throw new ErrandError('input', `--resend names row ${absent}, but there is no such row.`);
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
      const entries = () => this.all();
      this.file = new OutFile({
        path: out,
        columns: sheet.columns,
        rowLog: this.rowLog,
        entries,
        readRecords,
        reporter,
      });
      this.openLog(now);
      this.file.rewrite();
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** Reports the rows that cannot be run, and gives those that are left to do. */
  begin(): BatchRow[] {
    const { rowLog } = this;
    const left = this.sheet.rows.filter((row) => {
      const next = this.nextFor(row);
      const run = rowLog.runs.get(row.key);
      if (next === 'unsure') this.markUnsure(row);
      if (next === 'skip' || next === 'unsure') return false;
      if (rowLog.outcomes.has(row.key) || (run && next === 'start'))
        this.began(row, next === 'start' ? undefined : run);
      return true;
    });
    this.file.rewrite();
    return left.filter((row) => {
      const run = rowLog.runs.get(row.key);
      if (row.fault) this.add(row, failure(row.fault));
      else if (run && !this.hasJournal(run)) {
        const answer = `It began as run ${run}, whose journal is gone, so it may have taken effect.`;
        this.add(row, { ...failure(answer), mayHaveActed: true });
      } else return true;
      return false;
    });
  }

  unfinished({ key }: BatchRow): Unfinished | undefined {
    const run = this.rowLog.runs.get(key);
    return run ? { run, journal: readFileSync(journalPath(this.keeping.home, run), 'utf8') } : undefined;
  }

  /** With no run, the row starts anew. */
  began({ key, values }: BatchRow, run: string | undefined): void {
    this.rowLog.add({ type: 'began', key, run, input: values });
  }

  add({ key, number, values }: BatchRow, result: RunResult): void {
    const entry = { key, row: number, input: values, result };
    this.rowLog.add({ type: 'ended', ...entry });
    this.file.add(entry);
    this.keeping.onResult(entry);
  }

  /** The results of the input's rows, in their order. They are read from the ledger one at a time. */
  *current(): Generator<Entry> {
    for (const { key, number, values } of this.sheet.rows) {
      const result = this.rowLog.entry(key)?.result;
      if (result) yield { key, row: number, input: values, result };
    }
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

  /** Work that was or may have been done is not dropped because its row has left the input, nor is a user's note. */
  private *all(): Generator<Entry> {
    yield* this.current();
    const { rowLog } = this;
    const keys = new Set(this.sheet.rows.map(({ key }) => key));
    for (const [key, { status, mayHaveActed }] of rowLog.outcomes) {
      const entry =
        !keys.has(key) && (status === 'done' || mayHaveActed || rowLog.added.cells[key]) && rowLog.entry(key);
      if (entry) yield entry;
    }
  }

  private hasJournal(run: string): boolean {
    return existsSync(journalPath(this.keeping.home, run));
  }

  private hasSent(run: string): boolean {
    return this.hasJournal(run) && recordedCalls(readJournal(this.keeping.home, run)).some(mayHaveSent);
  }

  private nextFor({ key, number, fault }: BatchRow): 'start' | 'resume' | 'skip' | 'unsure' {
    const { home, retry, resend } = this.keeping;
    const outcome = this.rowLog.outcomes.get(key);
    const run = this.rowLog.runs.get(key);
    if (fault || !run) return outcome && !fault && !retry && isFinished(outcome) ? 'skip' : 'start';
    if (outcome?.status === 'done') return 'skip';
    const isAsked = resend?.includes(number);
    // An agent that is resumed knows what it has sent. A script could only send it again.
    if (outcome && (isFinished(outcome) || (outcome.mayHaveActed && (this.isScript || isAsked)))) {
      if (!retry && !isAsked && (outcome.mayHaveActed || !outcome.signedOut)) return 'skip';
      // `errand resume` may have finished it since.
      if (this.hasJournal(run) && summariseRun(home, run)?.status === 'done') return 'resume';
      if (isAsked) return 'start';
      if (outcome.mayHaveActed) return 'skip';
      return outcome.isOld && this.mayHaveActed(key, run) ? 'unsure' : 'start';
    }
    // To resume is to go on with the old task or script, which is worth it only if that is sound and has sent something.
    const isOutdated =
      this.isOtherWork &&
      this.hasJournal(run) &&
      !outcome?.mayHaveActed &&
      (outcome?.error === 'input' || !this.hasSent(run));
    return isOutdated ? 'start' : 'resume';
  }

  private mayHaveActed(key: string, run: string): boolean {
    const sent = this.rowLog.entry(key)?.result.evidence.sent ?? [];

    return sent.length > 0 ? !sent.every(wasRefused) : this.hasSent(run);
  }

  private markUnsure(row: BatchRow): void {
    const { key, number, values: input } = row;
    const old = this.rowLog.entry(key)?.result ?? failure('');
    const result = { ...old, answer: `${old.answer} What it sent may have taken effect.`, mayHaveActed: true };
    this.rowLog.add({ type: 'ended', key, row: number, input, result });
  }

  /** Rows that were begun are known again under their new keys. Where they could not be, the change is refused. */
  private openLog(work: string): void {
    const { rowLog, sheet, keeping, isOtherWork } = this;
    const hasOtherKeys = rowLog.basis ? !isDeepStrictEqual(rowLog.basis, sheet.basis) : isOtherWork;
    const keys = new Set(sheet.all.map(({ key }) => key));
    const isUntraced = ([key, run]: [string, string]) => !keys.has(key) && !rowLog.originOf(key) && this.hasSent(run);
    if (hasOtherKeys && (rowLog.queued || [...rowLog.runs].some(isUntraced))) {
      const advice = 'Run the earlier command once more, so that they are not done twice.';
      throw new ErrandError('input', `Rows of ${keeping.out} are under way with other columns. ${advice}`);
    }
    const moves = followRows(sheet, rowLog, isOtherWork);
    rowLog.open(work, sheet.basis);
    for (const [from, { key, values }] of moves) rowLog.add({ type: 'moved', from, key, input: values });
  }
}
