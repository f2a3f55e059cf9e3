import type { Command } from 'commander';
import { readJournal } from '../../runs/journal.ts';
import { findRun } from '../../runs/list-runs.ts';
import { pairs } from '../arguments.ts';
import { withContext } from '../context.ts';
import { exitCodeOf } from '../exit.ts';
import { print } from '../output.ts';
import { addSettingFlags } from '../setting-flags.ts';
import { watchRun } from '../watch-run.ts';

/** Only the script goes to stdout, so that it can be saved in the same command. */
function verify(command: Command, run: string, verifies: Record<string, string>): Promise<void> {
  return withContext(command, async ({ errand, terminal }) => {
    const start = (name: string, options = {}) => errand.replay(name, { ...options, verifies });
    const result = await watchRun({ start }, run, terminal);
    const { status, answer } = result;
    if (status !== 'done') terminal.line(`errand: The export does not replay. ${answer}`, 'red');
    else terminal.notice(answer.startsWith('It replays') ? answer : 'It replays to its end, and sends nothing.');
    process.exitCode = exitCodeOf(result);
  });
}

export function defineExport(runs: Command, home: string): void {
  const command = runs
    .command('export')
    .description('print a run as a script for "errand replay"')
    .argument('<run>', 'its id, the start or end of it, or "last"')
    .option('--set <NAME=VALUE>', 'make a parameter of a value, wherever the run used it', pairs)
    .option('--verify', 'then replay it as far as its first send, which is not made');
  addSettingFlags(command, 'browser', 'cdp', 'basicAuth', 'proxy', 'headed', 'scriptWait').action(
    async (name: string, { set = {}, verify: verifies }) => {
      const { exportRun } = await import('../../scripts/export/export-run.ts');
      const run = findRun(home, name);
      print(exportRun(readJournal(home, run), set).trimEnd());
      if (verifies) await verify(command, run, set);
    },
  );
}
