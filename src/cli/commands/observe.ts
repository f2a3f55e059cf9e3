import type { Command } from 'commander';
import { ErrandError } from '../../core/errors.ts';
import { withContext } from '../context.ts';
import { print, printJson } from '../output.ts';
import { addSettingFlags } from '../setting-flags.ts';

export function define(command: Command): void {
  addSettingFlags(command, 'url', 'surface', 'Browser', 'Android', 'Desktop')
    .option('--json', 'print the screen as data')
    .action(({ json }) =>
      withContext(command, async ({ errand, signal }) => {
        const workspace = await errand.open();
        const { screen, text, unreadable } = await workspace.observe(signal).finally(() => workspace.close());
        if (unreadable) throw new ErrandError('surface', unreadable);
        if (json) printJson(screen);
        else print(text);
      }),
    );
}
