import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { type RunResult, withEvidence } from '../../core/events.ts';
import { appendJsonLine, readJsonLines, refuseNewerFormat } from '../../util/json-lines.ts';
import type { Values } from '../rows/table.ts';

const VERSION = 1;

export interface Entry {
  key: string;
  row: number;
  input: Values;
  result: RunResult;
}

/** The columns that the user added to the output, and their cells by each row's key. */
export interface Added {
  columns: string[];
  cells: Record<string, Record<string, unknown>>;
}

type Line =
  | { type: 'opened'; version: number; batch: string; work: string }
  /** With no run, the row starts anew. */
  | { type: 'began'; key: string; run?: string }
  | ({ type: 'ended' } & Entry)
  /** The output as it was last written. `columns` are the batch's own, if they have changed. */
  | { type: 'wrote'; digest: string; columns?: string[] | undefined }
  | ({ type: 'added' } & Added)
  | { type: 'spent'; cost: number }
  | { type: 'queued'; queued: boolean };

/** What has become of a batch's rows, written down as it happens. The output file is made from it. */
export class RowLog {
  batch: string = randomUUID();
  /** The digest of the task or script; absent until the batch first opens. */
  work: string | undefined;
  /** In US dollars. */
  spent = 0;
  /** Workers may be doing rows that have no result here yet. */
  queued = false;
  readonly entries = new Map<string, Entry>();
  /** The run that each row began. */
  readonly runs = new Map<string, string>();
  /** The digest of the output as it was last written. */
  wrote: string | undefined;
  /** Every column that the batch has ever written. */
  readonly columns = new Set<string>();
  added: Added = { columns: [], cells: {} };
  private readonly path: string;

  constructor(path: string, keep: boolean) {
    this.path = path;
    for (const line of keep ? readJsonLines<Line>(path) : []) this.apply(line);
  }

  open(work: string): void {
    if (this.work === undefined) {
      // Nobody named this file, so a link in its place is not followed.
      rmSync(this.path, { force: true });
    }
    this.add({ type: 'opened', version: VERSION, batch: this.batch, work });
  }

  add(line: Line): void {
    appendJsonLine(this.path, line);
    this.apply(line);
  }

  private apply(line: Line): void {
    if (line.type === 'opened') {
      refuseNewerFormat(this.path, line.version, VERSION);
      this.batch = line.batch;
      this.work = line.work;
    } else if (line.type === 'began') {
      this.entries.delete(line.key);
      if (line.run) this.runs.set(line.key, line.run);
      else this.runs.delete(line.key);
    } else if (line.type === 'ended') this.entries.set(line.key, { ...line, result: withEvidence(line.result) });
    else if (line.type === 'wrote') {
      this.wrote = line.digest;
      for (const column of line.columns ?? []) this.columns.add(column);
    } else if (line.type === 'added') this.added = { columns: line.columns, cells: line.cells };
    else if (line.type === 'spent') this.spent += line.cost;
    else if (line.type === 'queued') this.queued = line.queued;
  }
}
