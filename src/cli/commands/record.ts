import type { Command } from 'commander';
import { plural } from '../../util/text.ts';
import { pairs } from '../arguments.ts';
import { withContext } from '../context.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { addSettingFlags } from '../setting-flags.ts';

const FLAGS = ['url', 'cdp', 'as', 'browser', 'viewport', 'allowHost', 'proxy', 'basicAuth', 'certificate'] as const;

export function define(command: Command): void {
  command
    .option('--out <FILE>', 'where to write the script (default: standard output)')
    .option('--task <TEXT>', 'the job in words, with the values that you will use, such as "Deactivate Maya Lind"')
    .option('--set <NAME=VALUE>', 'make a parameter of a value, wherever you type or click it', pairs);
  addSettingFlags(command, ...FLAGS, 'downloadDir').action(({ out, task, set: values }) =>
    withContext(command, async ({ errand, terminal }) => {
      let lines: string[] = [];
      let shown = 0;
      const showUpTo = (end: number): void => {
        for (; shown < end; shown++) terminal.line(`${String(shown + 1).padStart(3)} ${lines[shown]}`, 'cyan');
      };
      const onSteps = (all: string[]): void => {
        lines = all;
        // The last two may yet become one.
        showUpTo(all.length - 2);
        terminal.status(all.at(-1) ?? '');
      };
      const recording = errand.record({ out, task, values, onSteps });
      await recording.ready;
      terminal.line(
        'Recording. The browser is ready: do the job there, then close its tab or press Ctrl-C here.',
        'bold',
      );
      terminal.notice('Select a text on the page to mark it as a result or a check.');
      const { script, steps, missed } = await recording.result;
      terminal.status();
      showUpTo(lines.length);
      if (missed.length > 0)
        terminal.line(
          `The script lacks ${plural(missed.length, 'step')}, and says where: ${missed.join(' ')}`,
          'yellow',
        );
      if (script === undefined) {
        terminal.line('Nothing was recorded, so no script was written.', 'red');
        process.exitCode = EXIT.failed;
      } else if (out === undefined) print(script.trimEnd());
      else terminal.line(`Saved ${plural(steps, 'step')}. Try it: errand replay ${out}`, 'green');
    }),
  );
}
