import { once } from 'node:events';
import type { Command } from 'commander';
import { ErrandError } from '../../core/errors.ts';
import { recordSignIn } from '../../surfaces/browser/record-sign-in.ts';
import { writeSignIn } from '../../surfaces/browser/sign-in.ts';
import { withContext } from '../context.ts';
import { addSettingFlags } from '../setting-flags.ts';
import { Terminal } from '../terminal.ts';

export function define(command: Command): void {
  addSettingFlags(command, 'as', 'browser', 'proxy', 'certificate')
    .argument('<url>', 'the page to sign in on')
    .action((url: string) =>
      withContext(
        command,
        async ({ resources, setup: { settings }, terminal, signal }) => {
          const { home, cache } = resources.environment.places;
          const name = settings.as;
          if (!name) throw new ErrandError('input', 'Name the sign-in, as in: errand login example.com --as work');
          const finished = (): Promise<unknown> => {
            terminal.line('Sign in in the browser window. Then press Enter here, or close the window.');
            return once(process.stdin, 'data');
          };
          const signIn = await recordSignIn(url, settings, { cache, signal, finished }).finally(() =>
            process.stdin.destroy(),
          );
          if (!signIn.cookies.length && !Object.keys(signIn.storage).length) {
            throw new ErrandError(
              'input',
              'The site stored no sign-in, so nothing was saved. Sign in before you finish.',
            );
          }
          terminal.line(`Saved in ${writeSignIn(home, name, signIn)}. Use it with --as ${name}.`);
        },
        // Enter is read here, from a pipe too.
        { terminal: new Terminal(false) },
      ),
    );
}
