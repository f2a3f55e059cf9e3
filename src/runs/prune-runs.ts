import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { experimentNames, readEnrolments, readExperiment } from './experiments.ts';
import { journalPath, runFolder } from './journal.ts';
import { listRuns, type RunSummary } from './list-runs.ts';

interface Pruning {
  /** Only runs that nothing has been written to for this long. */
  olderThanMs?: number;
  /** The newest runs stay, this many of them. */
  keep?: number;
  /** Also those that a resume or a batch could go on with. */
  unfinished?: boolean;
  dryRun?: boolean;
}

const canGoOn = ({ status, cause }: RunSummary): boolean =>
  status === 'crashed' || status === 'needs_user' || cause === 'interrupted' || cause === 'error';

const bytesIn = (folder: string): number =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => statSync(join(folder, name), { throwIfNoEntry: false }))
    .reduce((sum, stats) => sum + (stats?.isFile() ? stats.size : 0), 0);

/** Removes runs' folders. A run that is under way stays, as does one that a live experiment still counts. */
export function pruneRuns(home: string, { olderThanMs = 0, keep = 0, unfinished, dryRun }: Pruning) {
  const live = experimentNames(home).filter((name) => !readExperiment(home, name).stopped);
  const counted = new Set(live.flatMap((name) => readEnrolments(home, name)).map(({ run }) => run));
  const pruned = { removed: [] as string[], bytes: 0, spared: { running: 0, unfinished: 0, experiment: 0 } };
  for (const summary of listRuns(home).slice(keep)) {
    const { run, status } = summary;
    if (olderThanMs > 0 && Date.now() - statSync(journalPath(home, run)).mtimeMs < olderThanMs) continue;
    if (status === 'running') pruned.spared.running++;
    else if (counted.has(run)) pruned.spared.experiment++;
    else if (canGoOn(summary) && !unfinished) pruned.spared.unfinished++;
    else {
      pruned.bytes += bytesIn(runFolder(home, run));
      if (!dryRun) rmSync(runFolder(home, run), { recursive: true, force: true });
      pruned.removed.push(run);
    }
  }
  return pruned;
}
