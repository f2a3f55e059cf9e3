import type { Command } from 'commander';
import { namesUsed } from '../../core/placeholders.ts';
import { pairs } from '../arguments.ts';
import { withContext } from '../context.ts';
import { print, printJson, printTable } from '../output.ts';

export function define(scripts: Command): void {
  scripts
    .command('keep')
    .description('keep a script, so that "errand run" plays it for a task of that shape')
    .argument('<run or file>', 'a script, or a run: its id, the start or end of it, or "last"')
    .option('--task <TEXT>', 'the job in words, with the values that the script has, such as "Deactivate Maya Lind"')
    .option('--name <NAME>', "what to call it (default: the file's name, or the task's first words)")
    .option('--set <NAME=VALUE>', 'make a parameter of a value, wherever the run used it', pairs)
    .option('--replace', 'take the place of the skill of that name')
    .action((what: string, { set: values, ...options }, command) =>
      withContext(command, async ({ errand }) => {
        const { name, task, url, path, values: all } = await errand.scripts.keep(what, { ...options, values });
        const fixed = Object.entries(all).filter(([parameter]) => !namesUsed(task).includes(parameter));
        print(`Kept "${name}" in ${path}\n  Task: ${task}${url ? `\n  At: ${url}` : ''}`);
        for (const [parameter, value] of fixed) print(`  Always: ${parameter} = ${JSON.stringify(value)}`);
      }),
    );
  scripts
    .command('list')
    .description('list the kept scripts')
    .option('--json', 'print them as JSON')
    .action(({ json }, command) =>
      withContext(command, async ({ errand, terminal }) => {
        const all = await errand.scripts.list();
        if (json) printJson(all);
        else if (all.length === 0) terminal.line('No script is kept. Keep one with "errand scripts keep FILE".');
        else printTable([['NAME', 'AT', 'TASK'], ...all.map(({ name, url = '', task }) => [name, url, task])]);
      }),
    );
  scripts
    .command('remove')
    .description('stop using a kept script, and delete the copy')
    .argument('<name>', 'as "errand scripts list" shows it')
    .action((name: string, _options, command) =>
      withContext(command, async ({ errand }) => {
        await errand.scripts.remove(name);
        print(`Removed "${name}".`);
      }),
    );
}
