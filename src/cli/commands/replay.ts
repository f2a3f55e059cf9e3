import type { Command } from 'commander';
import { pairs } from '../arguments.ts';
import { withContext } from '../context.ts';
import { reportResult } from '../report-result.ts';
import { addSettingFlags } from '../setting-flags.ts';
import { watchRun } from '../watch-run.ts';

export function define(command: Command): void {
  command
    .argument('<run or file>', 'a script, or a run: its id, the start or end of it, or "last"')
    .option('--set <NAME=VALUE>', "a value for one of the script's parameters", pairs)
    .option('--heal', 'repair a line that no longer fits, with a model if need be, and save the mended script')
    .option('--json', 'print the result as one JSON object');
  addSettingFlags(command).action((script: string, { set: values, heal, json }) =>
    withContext(command, async ({ errand, terminal }) => {
      const start = (name: string, options = {}) => errand.replay(name, { ...options, values, heal });
      reportResult(await watchRun({ start }, script, terminal), terminal, json);
    }),
  );
}
