import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { digest } from '../../core/digest.ts';
import { ErrandError, explainFileError } from '../../core/errors.ts';
import type { RunResult } from '../../core/events.ts';
import { takeLock } from '../../core/take-lock.ts';
import { journalPath, readJournal } from '../../runs/journal.ts';
import { summariseRun } from '../../runs/list-runs.ts';
import { failure, type Unfinished } from '../row-runner.ts';
import type { BatchRow, Sheet, Work } from '../work.ts';
import { type Entry, Ledger } from './ledger.ts';
import { OutFile } from './out-file.ts';

export interface Keeping {
  out: string;
  home: string;
  /** Forget earlier results. */
  fresh?: boolean;
  /** Start the rows anew that ended other than `done`. */
  retry?: boolean;
  onResult(entry: Entry): void;
}

/** An error, such as an outage, is not the row's last word. */
const isFinished = (entry: Entry | undefined): boolean => entry !== undefined && entry.result.cause !== 'error';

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
  readonly ledger: Ledger;
  private readonly sheet: Sheet;
  private readonly keeping: Keeping;
  private readonly file: OutFile;
  private readonly release: () => void;
  private readonly isOtherWork: boolean;

  constructor(work: Work, sheet: Sheet, keeping: Keeping) {
    const { out, fresh, retry } = keeping;
    this.sheet = sheet;
    this.keeping = keeping;
    this.file = new OutFile(out, sheet.columns, () => [...this.current(), ...this.others()]);
    this.release = lock(out);
    try {
      const existing = statSync(out, { throwIfNoEntry: false });
      if (existing?.isDirectory()) throw explainFileError({ code: 'EISDIR' }, out);
      this.ledger = new Ledger(`${out}.ledger`, existing !== undefined && !fresh);
      const [before, now] = [this.ledger.work, digest([work.task, work.script, work.url])];
      const refuse = (fault: string) => new ErrandError('input', `${fault} --fresh to replace it, or another --out.`);
      if (!before && existing?.size && !fresh)
        throw refuse(`${out} exists, and no batch's ledger lies beside it. Give`);
      if (before !== now && !retry && (this.ledger.runs.size > 0 || this.ledger.queued)) {
        throw refuse(`${out} is from another task, script or address. Give --retry to keep its rows that are done,`);
      }
      this.isOtherWork = before !== now;
      this.ledger.open(now);
      this.file.rewrite();
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** Reports the rows that cannot be run, and gives those that are left to do. */
  begin(): BatchRow[] {
    const { ledger } = this;
    const { home, retry } = this.keeping;
    const hasJournal = (run: string) => existsSync(journalPath(home, run));
    const hasSent = (run: string) => readJournal(home, run).some((event) => event.type === 'calling' && event.sends);
    const left = this.sheet.rows.filter(({ key, fault }) => {
      const entry = ledger.entries.get(key);
      if (!fault && isFinished(entry) && (!retry || entry?.result.status === 'done')) return false;
      const run = ledger.runs.get(key);
      // `errand resume` may have finished it since.
      const anew = isFinished(entry) && !(run && hasJournal(run) && summariseRun(home, run)?.status === 'done');
      // To resume is to go on with the old task or script, which is worth it only if that is sound and has sent something.
      const isOutdated =
        this.isOtherWork &&
        !isFinished(entry) &&
        run &&
        hasJournal(run) &&
        (entry?.result.error === 'input' || !hasSent(run));
      if (entry || isOutdated) ledger.add({ type: 'began', key, run: anew || isOutdated ? undefined : run });
      return true;
    });
    this.file.rewrite();
    return left.filter((row) => {
      const run = ledger.runs.get(row.key);
      const lost = run && !hasJournal(run) && `It began as run ${run}, whose journal is gone.`;
      const fault = row.fault ?? (lost && `${lost} Check what it did; --retry starts it anew.`);
      if (fault) this.add(row, failure(fault));
      return !fault;
    });
  }

  unfinished({ key }: BatchRow): Unfinished | undefined {
    const run = this.ledger.runs.get(key);
    return run ? { run, journal: readFileSync(journalPath(this.keeping.home, run), 'utf8') } : undefined;
  }

  add({ key, number, values }: BatchRow, result: RunResult): void {
    const entry = { row: number, input: values, result };
    this.ledger.add({ type: 'ended', key, ...entry });
    this.file.add(entry);
    this.keeping.onResult(entry);
  }

  /** The results of the input's rows, in their order. */
  current(): Entry[] {
    return this.sheet.rows.flatMap(({ key, number, values }) => {
      const result = this.ledger.entries.get(key)?.result;
      return result ? [{ row: number, input: values, result }] : [];
    });
  }

  close(): void {
    try {
      this.file.rewrite();
    } finally {
      this.release();
    }
  }

  /** Work that was done is not dropped because its row has left the input. */
  private others(): Entry[] {
    const keys = new Set(this.sheet.rows.map(({ key }) => key));
    const kept = [...this.ledger.entries].filter(([key, { result }]) => !keys.has(key) && result.status === 'done');
    return kept.map(([, entry]) => entry);
  }
}
