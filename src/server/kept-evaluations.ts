import { join } from 'node:path';
import { z } from 'zod';
import { keptFolder, keptResults } from '../eval/keep-results.ts';
import type { Evaluation } from '../eval/summarise.ts';
import type { Trial } from '../eval/trial.ts';
import { loggedTrials } from '../eval/trial-log.ts';
import { writeAtomically } from '../util/files.ts';
import { readJsonLines } from '../util/json-lines.ts';
import { isLocked } from '../util/take-lock.ts';

const VERSION = 1;

const ASKED = z.object({
  suite: z.string(),
  compare: z.array(z.string()),
  repeats: z.int().optional(),
  cache: z.boolean(),
  model: z.string().optional(),
});

const RECORD = z.object({
  version: z.literal(VERSION),
  cwd: z.string(),
  asked: ASKED,
  suite: z.string(),
  variants: z.array(z.string()),
  total: z.int(),
  time: z.string(),
  /** The version of each saved variant that it ran. */
  versions: z.record(z.string(), z.string()),
  status: z.enum(['stopped', 'failed']).optional(),
  error: z.string().optional(),
});

export type Asked = z.output<typeof ASKED>;

/** Written before the first run, so that an evaluation is listed and can go on however the server ends. */
export type EvaluationRecord = Omit<z.output<typeof RECORD>, 'version'>;

export interface EvaluationView {
  id: string;
  suite: string;
  variants: string[];
  status: 'running' | 'finished' | 'stopped' | 'interrupted' | 'failed';
  /** An ISO 8601 time: its start, or its end once it has finished. */
  time: string;
  total: number;
  trials: Trial[];
  error?: string | undefined;
  /** What to send to run it again, if a server in this folder started it. */
  asked?: Asked | undefined;
  versions?: Record<string, string> | undefined;
  result?: Omit<Evaluation, 'results'>;
}

const recordPath = (home: string, id: string): string => join(keptFolder(home, id), 'asked.json');

export const lockPath = (home: string, id: string): string => join(keptFolder(home, id), 'running.lock');

export const keepRecord = (home: string, id: string, record: EvaluationRecord): void =>
  writeAtomically(recordPath(home, id), `${JSON.stringify({ version: VERSION, ...record })}\n`, 0o600);

/** An evaluation as its folder has it. `cwd` is the server's folder, from which the paths in `asked` count. */
export function keptView(home: string, id: string, cwd: string): EvaluationView | undefined {
  const record = RECORD.safeParse(readJsonLines(recordPath(home, id))[0]).data;
  const again = record?.cwd === cwd ? { asked: record.asked, versions: record.versions } : {};
  const kept = keptResults(home, id);
  if (kept) {
    const { results: trials, ...result } = kept.evaluation;
    const variants = result.variants.map(({ name }) => name);
    const { suite } = result;
    return { id, suite, variants, status: 'finished', time: kept.time, total: trials.length, trials, result, ...again };
  }
  if (!record) return undefined;
  const { suite, variants, time, total, error } = record;
  const status = isLocked(lockPath(home, id)) ? 'running' : (record.status ?? 'interrupted');
  return { id, suite, variants, status, time, total, error, trials: loggedTrials(keptFolder(home, id)), ...again };
}
