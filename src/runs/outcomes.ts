import { join } from 'node:path';
import { ErrandError } from '../core/errors.ts';
import { appendJsonLine, readJsonLines, refuseNewerFormat } from '../util/json-lines.ts';
import { runFolder } from './journal.ts';

const VERSION = 1;

/** What became known of a run after it ended. */
export interface RunOutcome {
  rating?: 'good' | 'bad';
  /** Your own figures, such as `{ refunded: 0, basket: 24.5 }`. */
  metrics?: Record<string, number>;
}

interface StoredOutcome extends RunOutcome {
  /** For a run of a suite: whether its checks held, and its cost without the cached replies. */
  evaluation?: { passed: boolean; cost: number | null };
  /** The run was resumed, so the rating before this was of an ending that no longer stands. */
  resumed?: true;
}

const pathOf = (home: string, run: string): string => join(runFolder(home, run), 'outcomes.jsonl');

export function addOutcome(home: string, run: string, outcome: StoredOutcome): void {
  const { rating, metrics = {} } = outcome;
  if (rating !== undefined && rating !== 'good' && rating !== 'bad') {
    throw new ErrandError('input', `A rating is "good" or "bad", not "${rating}".`);
  }
  for (const [name, value] of Object.entries(metrics)) {
    if (!/^\p{L}[\p{L}\p{N}_.-]{0,63}$/u.test(name)) {
      throw new ErrandError(
        'input',
        `"${name}" cannot name a metric. Use a letter, then up to 63 letters, digits or _ . -`,
      );
    }
    if (!Number.isFinite(value)) throw new ErrandError('input', `The metric "${name}" must be a number, such as 24.5.`);
  }
  appendJsonLine(pathOf(home, run), { version: VERSION, at: Date.now(), ...outcome });
}

export function withdrawRating(home: string, run: string): void {
  if (readOutcome(home, run).rating) addOutcome(home, run, { resumed: true });
}

/** The latest rating, and each metric's latest value. */
export function readOutcome(home: string, run: string): StoredOutcome {
  const path = pathOf(home, run);
  return readJsonLines<StoredOutcome & { version: number }>(path).reduce<StoredOutcome>((known, row) => {
    refuseNewerFormat(path, row.version, VERSION);
    const { rating = row.resumed ? undefined : known.rating, evaluation = known.evaluation } = row;
    return { rating, evaluation, metrics: { ...known.metrics, ...row.metrics } };
  }, {});
}
