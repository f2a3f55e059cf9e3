import type { Command } from 'commander';
import { withContext } from '../context.ts';
import { reportResult } from '../report-result.ts';
import { addSettingFlags } from '../setting-flags.ts';
import { watchRun } from '../watch-run.ts';

export function define(command: Command): void {
  addSettingFlags(command.argument('<task>', 'what to do, in plain language'))
    .option('--json', 'print the result as one JSON object')
    .action((task: string, { json }) =>
      withContext(command, async ({ errand, terminal }) => {
        reportResult(await watchRun(errand, task, terminal), terminal, json);
      }),
    );
}
