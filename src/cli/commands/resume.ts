import type { Command } from 'commander';
import { withContext } from '../context.ts';
import { reportResult } from '../report-result.ts';
import { addSettingFlags } from '../setting-flags.ts';
import { watchRun } from '../watch-run.ts';

export function define(command: Command): void {
  command
    .argument('<run>', 'its id, the start or end of it, or "last"')
    .argument('[message]', 'your answer to its question, or anything else that the agent should know');
  addSettingFlags(command)
    .option('--heal', "let the agent finish a script's run")
    .option('--json', 'print the result as one JSON object')
    .action((run: string, message: string | undefined, { json, heal, url: at }) =>
      withContext(command, async ({ errand, terminal }) => {
        const start = (name: string, options = {}) => errand.resume(name, { ...options, message, at, heal });
        reportResult(await watchRun({ start }, run, terminal), terminal, json);
      }),
    );
}
