import type { Command } from 'commander';
import { readJournal } from '../../runs/journal.ts';
import { findRun } from '../../runs/list-runs.ts';
import { pairs } from '../arguments.ts';
import { print } from '../output.ts';

export function defineExport(runs: Command, home: string): void {
  runs
    .command('export')
    .description('print a run as a script for "errand replay"')
    .argument('<run>', 'its id, the start or end of it, or "last"')
    .option('--set <NAME=VALUE>', 'make a parameter of a value, wherever the run used it', pairs)
    .action(async (name: string, { set }) => {
      const { exportRun } = await import('../../scripts/export/export-run.ts');
      print(exportRun(readJournal(home, findRun(home, name)), set).trimEnd());
    });
}
