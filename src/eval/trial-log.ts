import { copyFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { digest } from '../util/digest.ts';
import { writeAtomically } from '../util/files.ts';
import { appendJsonLine, readJsonLines, refuseNewerFormat } from '../util/json-lines.ts';
import type { PlannedTrial } from './run-trial.ts';
import type { Suite } from './suite/load-suite.ts';
import type { Trial } from './trial.ts';

const VERSION = 1;

interface Row {
  version: number;
  /** Which variant's run of which task and repeat. */
  place?: string;
  /** The fingerprint of the variant as it was then. */
  contender?: string;
  trial?: Trial;
  finished?: true;
}

/** `resume` goes on from an interrupt, if there was one. `failed` keeps every pass. */
export type Reuse = 'resume' | 'failed' | 'nothing';

const placeOf = ({ task, variant, repeat }: PlannedTrial): string => `${task.fingerprint} ${repeat} ${variant.name}`;

/** Where the evaluation of a suite with these variants is kept. */
export const evaluationFolder = (home: string, { path }: Suite, variants: readonly string[]): string =>
  join(home, 'evals', `${basename(path).replace(/\.\w+$/, '')}-${digest([path, variants]).slice(0, 8)}`);

const logPath = (folder: string): string => join(folder, 'trials.jsonl');

/** The latest trial of each place. */
export const loggedTrials = (folder: string): Trial[] =>
  [...new Map(readJsonLines<Row>(logPath(folder)).map((row) => [row.place, row])).values()].flatMap(
    ({ trial }) => trial ?? [],
  );

/** Lets an evaluation go on in another folder, if it was interrupted in this one. */
export function takeUnfinished(from: string, to: string): void {
  const last = readJsonLines<Row>(logPath(from)).at(-1);
  if (last && !last.finished) copyFileSync(logPath(from), logPath(to));
}

/** Each trial is written down as it ends, so that an interrupt loses only those under way. */
export class TrialLog {
  private readonly path: string;
  private readonly reuse: Reuse;
  private readonly earlier = new Map<string, Row>();

  constructor(folder: string, reuse: Reuse) {
    this.path = logPath(folder);
    this.reuse = reuse;
    const rows = readJsonLines<Row>(this.path);
    for (const { version } of rows) refuseNewerFormat(this.path, version, VERSION);
    if (reuse === 'nothing' || (reuse === 'resume' && rows.at(-1)?.finished)) return;
    for (const row of rows) if (row.place) this.earlier.set(row.place, row);
  }

  get isEmpty(): boolean {
    return this.earlier.size === 0;
  }

  /** The earlier trial that stands for this one. One that met an error never does. */
  kept(pending: PlannedTrial): Trial | undefined {
    const { trial, contender } = this.earlier.get(placeOf(pending)) ?? {};
    if (this.reuse === 'failed') return trial?.outcome === 'passed' ? trial : undefined;
    return contender === pending.variant.fingerprint && trial?.outcome !== 'error' ? trial : undefined;
  }

  /** Called once the suite is set up, so that a false start leaves the last results whole. */
  begin(): void {
    if (this.isEmpty) writeAtomically(this.path, '', 0o600);
  }

  add(pending: PlannedTrial, trial: Trial): void {
    const before = this.earlier.get(placeOf(pending))?.trial;
    if (this.reuse === 'failed' && (before?.outcome === 'failed' || before?.retried)) trial.retried = true;
    appendJsonLine(this.path, {
      version: VERSION,
      place: placeOf(pending),
      contender: pending.variant.fingerprint,
      trial,
    });
  }

  finish(): void {
    appendJsonLine(this.path, { version: VERSION, finished: true });
  }
}
