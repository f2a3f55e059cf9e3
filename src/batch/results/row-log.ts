import { randomUUID } from 'node:crypto';
import { rmSync, statSync } from 'node:fs';
import { ErrandError } from '../../core/errors.ts';
import { type RunResult, withEvidence } from '../../core/events.ts';
import { appendJsonLine, eachJsonLine, jsonLineAt, type Place, refuseNewerFormat } from '../../util/json-lines.ts';
import type { Values } from '../rows/table.ts';
import type { Basis } from '../work.ts';

const VERSION = 2;

export interface Entry {
  key: string;
  row: number;
  input: Values;
  result: RunResult;
}

/** What decides whether a row runs again. The rest of its result stays in the file. */
export type Outcome = Pick<RunResult, 'status' | 'cause' | 'error' | 'mayHaveActed' | 'signedOut'> & {
  /** It is from a ledger of version 1, whose results do not say whether they may have taken effect. */
  isOld: boolean;
};

/** The columns that the user added to the output, and their cells by each row's key. */
export interface Added {
  columns: string[];
  cells: Record<string, Record<string, unknown>>;
}

/** Version 1 has no `basis`, and no `input` before a row has ended. */
type Line =
  | { type: 'opened'; version: number; batch: string; work: string; basis?: Basis }
  /** With no run, the row starts anew. */
  | { type: 'began'; key: string; run?: string | undefined; input?: Values }
  | ({ type: 'ended' } & Entry)
  /** The row has another key now, as the work uses other columns. */
  | { type: 'moved'; from: string; key: string; input: Values }
  /** The output as it was last written. `columns` are the batch's own, if they have changed. */
  | { type: 'wrote'; digest: string; columns?: string[] | undefined }
  | ({ type: 'added' } & Added)
  | { type: 'spent'; cost: number }
  | { type: 'queued'; queued: boolean };

function move<Item>(items: Map<string, Item>, from: string, to: string): void {
  const item = items.get(from);
  items.delete(from);
  if (item === undefined) items.delete(to);
  else items.set(to, item);
}

/** What has become of a batch's rows, written down as it happens. The output file is made from it. */
export class RowLog {
  batch: string = randomUUID();
  /** The digest of the task or script; absent until the batch first opens. */
  work: string | undefined;
  basis: Basis | undefined;
  /** In US dollars. */
  spent = 0;
  /** Workers may be doing rows that have no result here yet. */
  queued = false;
  readonly outcomes = new Map<string, Outcome & { place: Place }>();
  /** The run that each row began. */
  readonly runs = new Map<string, string>();
  /** The digest of the output as it was last written. */
  wrote: string | undefined;
  /** Every column that the batch has ever written. */
  readonly columns = new Set<string>();
  added: Added = { columns: [], cells: {} };
  /** Where each row's cells were last written down, and what its key was made from. */
  private readonly origins = new Map<string, { place: Place; basis: Basis | undefined }>();
  private readonly path: string;

  constructor(path: string, keep: boolean) {
    this.path = path;
    for (const [line, place] of keep ? eachJsonLine<Line>(path) : []) this.apply(line, place);
  }

  open(work: string, basis: Basis): void {
    if (this.work === undefined) {
      // Nobody named this file, so a link in its place is not followed.
      rmSync(this.path, { force: true });
    }
    this.add({ type: 'opened', version: VERSION, batch: this.batch, work, basis });
  }

  add(line: Line): void {
    appendJsonLine(this.path, line);
    const length = Buffer.byteLength(JSON.stringify(line));
    this.apply(line, [statSync(this.path).size - length - 1, length]);
  }

  entry(key: string): Entry | undefined {
    const place = this.outcomes.get(key)?.place;
    if (!place) return undefined;
    const { row, input, result } = this.lineAt<Entry>(place);
    return { key, row, input, result: withEvidence(result) };
  }

  *entries(): Generator<Entry> {
    for (const key of this.outcomes.keys()) yield* [this.entry(key) ?? []].flat();
  }

  originOf(key: string): { input: Values; basis: Basis | undefined } | undefined {
    const origin = this.origins.get(key);
    return origin && { input: this.lineAt(origin.place).input, basis: origin.basis };
  }

  private lineAt<Found extends { input: Values }>(place: Place): Found {
    const line = jsonLineAt<Found>(this.path, place);
    if (line?.input) return line;
    throw new ErrandError('setup', `${this.path} was changed or removed while the batch ran.`);
  }

  private apply(line: Line, place: Place): void {
    if ('input' in line) this.origins.set(line.key, { place, basis: this.basis });
    if (line.type === 'opened') {
      refuseNewerFormat(this.path, line.version, VERSION);
      this.batch = line.batch;
      this.work = line.work;
      this.basis = line.basis;
    } else if (line.type === 'began') {
      this.outcomes.delete(line.key);
      if (line.run) this.runs.set(line.key, line.run);
      else this.runs.delete(line.key);
    } else if (line.type === 'ended') {
      const { status, cause, error, mayHaveActed, signedOut } = line.result;
      this.outcomes.set(line.key, { status, cause, error, mayHaveActed, signedOut, isOld: !this.basis, place });
    } else if (line.type === 'moved') {
      move(this.outcomes, line.from, line.key);
      move(this.runs, line.from, line.key);
      const cells = this.added.cells[line.from];
      if (cells) this.added.cells[line.key] = cells;
    } else if (line.type === 'wrote') {
      this.wrote = line.digest;
      for (const column of line.columns ?? []) this.columns.add(column);
    } else if (line.type === 'added') this.added = { columns: line.columns, cells: line.cells };
    else if (line.type === 'spent') this.spent += line.cost;
    else if (line.type === 'queued') this.queued = line.queued;
  }
}
