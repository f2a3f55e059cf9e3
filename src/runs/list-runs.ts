import { closeSync, existsSync, fstatSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ErrandError } from '../core/errors.ts';
import { type RunResult, withEvidence } from '../core/events.ts';
import { groupBy } from '../util/group-by.ts';
import { parseJsonLines, readJsonLines } from '../util/json-lines.ts';
import { isRunning, type JournalRow, journalPath } from './journal.ts';

export interface RunSummary extends Partial<Omit<RunResult, 'status'>> {
  run: string;
  /** `crashed`: its process ended before the run did. */
  status: RunResult['status'] | 'running' | 'crashed';
  task: string;
  model: string;
  /** An ISO 8601 time. */
  started: string;
}

const END_BYTES = 32 * 1024;

/** The rows at a journal's two ends, which is all that a listing needs. */
function readEnds(path: string): JournalRow[] {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const rowsAt = (position: number) => {
      const buffer = Buffer.alloc(Math.min(size, END_BYTES));
      return parseJsonLines<JournalRow>(buffer.toString('utf8', 0, readSync(file, buffer, 0, buffer.length, position)));
    };
    const [head, tail] = [rowsAt(0), rowsAt(Math.max(0, size - END_BYTES))];
    return head.length > 0 && tail.length > 0 ? [...head, ...tail] : readJsonLines(path);
  } finally {
    closeSync(file);
  }
}

export function summariseRun(home: string, run: string): RunSummary | undefined {
  const rows = readEnds(journalPath(home, run));
  const [first] = rows;
  if (first?.type !== 'started') return undefined;
  const last = rows.at(-1);
  const known = { run, task: first.task, model: first.model, started: new Date(first.at).toISOString() };
  if (last?.type === 'ended') return { ...withEvidence(last.result), ...known };
  return { status: isRunning(home, run) ? 'running' : 'crashed', steps: last?.step ?? 0, ...known };
}

function folderNames(home: string): string[] {
  const folder = join(home, 'runs');
  return existsSync(folder) ? readdirSync(folder) : [];
}

/** A server lists the runs again and again, and one that has ended changes only if its journal grows. */
const endedRuns = new Map<string, { size: number; summary: RunSummary }>();

function summariseOnce(home: string, run: string): RunSummary | undefined {
  const path = journalPath(home, run);
  if (!existsSync(path)) return undefined;
  const { size } = statSync(path);
  const known = endedRuns.get(path);
  if (known?.size === size) return known.summary;
  const summary = summariseRun(home, run);
  if (summary && summary.status !== 'running' && summary.status !== 'crashed') endedRuns.set(path, { size, summary });
  return summary;
}

/** The second in which a run was asked for. Its id tells that, unless its folder was named by hand. */
function secondOf(home: string, run: string): string {
  const time = /^\d{8}-\d{6}(?=-)/.exec(run)?.[0] ?? summariseOnce(home, run)?.started ?? '';
  return time.replace(/\D/g, '').slice(0, 14);
}

/** Newest first. Journals are read only until `limit` runs have been found that fit. */
export function listRuns(
  home: string,
  { limit = Number.POSITIVE_INFINITY, fits }: { limit?: number | undefined; fits?(run: RunSummary): boolean } = {},
): RunSummary[] {
  const bySecond = groupBy(folderNames(home), (run) => secondOf(home, run));
  const found: RunSummary[] = [];
  for (const second of [...bySecond.keys()].sort().reverse()) {
    if (found.length >= limit) break;
    const runs = (bySecond.get(second) ?? []).flatMap((run) => summariseOnce(home, run) ?? []);
    for (const run of runs.sort((a, b) => b.started.localeCompare(a.started))) if (fits?.(run) ?? true) found.push(run);
  }
  return found.slice(0, limit);
}

/** The run meant by an id, by a start or an end of one, or by `last`. */
export function findRun(home: string, name: string): string {
  const matches =
    name === 'last'
      ? listRuns(home, { limit: 1 }).map(({ run }) => run)
      : folderNames(home).filter(
          (run) => (run.startsWith(name) || run.endsWith(name)) && existsSync(journalPath(home, run)),
        );
  if (matches.length === 1 && matches[0]) return matches[0];
  const fault = matches.length === 0 ? `There is no run "${name}"` : `"${name}" fits ${matches.length} runs`;
  throw new ErrandError('input', `${fault}. "errand runs list" shows their ids.`);
}
