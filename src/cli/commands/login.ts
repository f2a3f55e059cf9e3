import { once } from 'node:events';
import type { Command } from 'commander';
import { ErrandError } from '../../core/errors.ts';
import { importSignIn } from '../../surfaces/browser/import-sign-in.ts';
import { recordSignIn } from '../../surfaces/browser/record-sign-in.ts';
import { isEmpty, type SignIn, tellLeftOut, writeSignIn } from '../../surfaces/browser/sign-in.ts';
import { type Context, withContext } from '../context.ts';
import { addSettingFlags } from '../setting-flags.ts';
import { Terminal } from '../terminal.ts';

async function inWindow(url: string, { setup, terminal, signal }: Context): Promise<SignIn> {
  const finished = (): Promise<unknown> => {
    terminal.line('Sign in in the browser window. Then press Enter here, or close the window.');
    return once(process.stdin, 'data');
  };
  const { cache } = setup.environment.places;
  const signIn = await recordSignIn(url, setup.settings, { cache, signal, finished }).finally(() =>
    process.stdin.destroy(),
  );
  if (!isEmpty(signIn)) return signIn;
  throw new ErrandError('input', 'The site stored no sign-in, so nothing was saved. Sign in before you finish.');
}

async function login(url: string | undefined, file: string | undefined, context: Context): Promise<void> {
  const { setup, terminal } = context;
  const name = setup.settings.as;
  if (!name) throw new ErrandError('input', 'Name the sign-in, as in: errand login example.com --as work');
  const signIn = url ? !file && (await inWindow(url, context)) : file && importSignIn(file);
  if (!signIn) throw new ErrandError('input', 'Give either the page to sign in on, or --import FILE.');
  tellLeftOut(signIn, terminal);
  terminal.line(`Saved in ${writeSignIn(setup.environment.places.home, name, signIn)}. Use it with --as ${name}.`);
}

export function define(command: Command): void {
  command
    .argument('[url]', 'the page to sign in on')
    .option('--import <FILE>', "take the sign-in from Playwright's storageState, and open no window");
  addSettingFlags(command, 'as', 'browser', 'proxy', 'certificate').action((url: string | undefined, flags) =>
    // Enter is read here, from a pipe too.
    withContext(command, (context) => login(url, flags.import, context), { terminal: new Terminal(false) }),
  );
}
