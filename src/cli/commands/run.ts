import type { Command } from 'commander';
import { withContext } from '../context.ts';
import { exitCodeOf } from '../exit.ts';
import { print, printJson } from '../output.ts';
import { addSettingFlags } from '../setting-flags.ts';
import { watchRun } from '../watch-run.ts';

export function define(command: Command): void {
  addSettingFlags(command.argument('<task>', 'what to do, in plain language'))
    .option('--json', 'print the result as one JSON object')
    .action((task: string, { json }) =>
      withContext(command, async ({ errand, terminal }) => {
        const result = await watchRun(errand, task, terminal);
        if (result.cause) terminal.line(`errand: ${result.answer}`, 'red');
        if (json) printJson(result);
        else if (!result.cause) print(result.answer);
        process.exitCode = exitCodeOf(result);
      }),
    );
}
