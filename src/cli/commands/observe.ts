import { resolve } from 'node:path';
import type { Command } from 'commander';
import { ErrandError } from '../../core/errors.ts';
import { writeAtomically } from '../../util/files.ts';
import { withContext } from '../context.ts';
import { print, printJson } from '../output.ts';
import { addSettingFlags } from '../setting-flags.ts';

export function define(command: Command): void {
  addSettingFlags(command, 'url', 'surface', 'Browser', 'Android', 'Desktop')
    .option('--json', 'print the screen as data')
    .option('--screenshot <FILE>', 'also save a PNG with a numbered box on each control')
    .action(({ json, screenshot }) =>
      withContext(command, async ({ errand, signal }) => {
        const workspace = await errand.open({ vision: screenshot === undefined ? 'off' : 'on' });
        const seen = await workspace.observe(signal).finally(() => workspace.close());
        const { screen, text, picture } = seen;
        if (picture) writeAtomically(resolve(screenshot), picture);
        const fault = seen.unreadable ?? seen.noPicture;
        if (fault) throw new ErrandError('surface', picture ? `${fault} Its picture is in ${screenshot}.` : fault);
        if (json) printJson(screen);
        else print(text);
      }),
    );
}
