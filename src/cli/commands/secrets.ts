import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { findPlaces } from '../../config/places.ts';
import { ErrandError } from '../../core/errors.ts';
import { SILENT } from '../../core/reporter.ts';
import { listSecrets } from '../../extensions/secrets/find-secrets.ts';
import { type BindingFlags, bindSecret, forgetSecret, setSecret } from '../../extensions/secrets/manage-secrets.ts';
import { type Binding, MAX_SECRET_LENGTH, placesOf, secretName } from '../../extensions/secrets/secret.ts';
import { secretsFile } from '../../extensions/secrets/secret-store.ts';
import { CATALOG, loadSettings } from '../../runtime/settings.ts';
import { decodeText } from '../../util/files.ts';
import { print, printJson, printTable } from '../output.ts';

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

const describe = (binding: Binding): string =>
  placesOf(binding).join(', ') || (binding.anywhere ? 'anywhere' : 'where you name for the run');

async function* boundedInput(): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of process.stdin) {
    yield chunk;
    size += chunk.length;
    if (size > MAX_SECRET_LENGTH * 8) return;
  }
}

async function readValue(name: string): Promise<string> {
  if (!process.stdin.isTTY) return decodeText(await buffer(boundedInput()));
  // With no output to write to, nothing that is typed is shown.
  const lines = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write(`The value of ${name} (hidden): `);
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  process.stderr.write('\n');
  if (value === undefined) throw new ErrandError('input', 'Nothing was stored.');
  return value;
}

async function bind(given: string, flags: BindingFlags): Promise<void> {
  const name = secretName(given);
  const binding = await bindSecret(findPlaces(process.env).home, name, flags, process.env);
  print(`${name} may be typed: ${describe(binding)}.`);
}

async function set(given: string, flags: BindingFlags, { args }: Command) {
  if (args.length > 1 || given.includes('=')) {
    throw new ErrandError(
      'input',
      'A value on the command line stays in the shell\'s history. Run "errand secrets set NAME" and type it, or pipe it in.',
    );
  }
  const { home } = findPlaces(process.env);
  const name = secretName(given);
  const { binding, isInKeyring, isCommon } = await setSecret(home, name, flags, () => readValue(name));
  const store = isInKeyring ? 'the system keyring' : `${secretsFile(home)}, unencrypted but for your account only`;
  print(`Stored ${name} in ${store}.\nIt may be typed: ${describe(binding)}.`);
  if (isCommon) print('The value is very short or common, so it is hidden only once it is typed.');
}

function list({ json }: { json?: boolean }): void {
  const { env } = process;
  const places = findPlaces(env);
  const { settings } = loadSettings({}, { places, catalog: CATALOG, env, reporter: SILENT });
  const entries = listSecrets(places.home, env, settings.bindSecret);
  const rows = entries.map((entry) => [entry.name, entry.totp ? 'totp' : 'text', entry.source, describe(entry)]);
  if (json)
    printJson(
      entries.map(({ name, source, totp, hosts, apps, anywhere }) => ({
        name,
        source,
        totp,
        hosts,
        apps,
        ...(anywhere && { anywhere }),
      })),
    );
  else if (rows.length === 0) print('There are no secrets. Add one with "errand secrets set NAME".');
  else printTable([['NAME', 'KIND', 'FROM', 'MAY BE TYPED'], ...rows]);
}

async function remove(given: string): Promise<void> {
  const name = secretName(given);
  print(`Removed ${name}.${await forgetSecret(findPlaces(process.env).home, name, process.env)}`);
}

const withBindingFlags = (command: Command): Command =>
  command
    .option('--host <HOST>', 'type it only on this host (*.shop.test covers its subdomains)', repeated)
    .option('--app <APP>', 'type it only in this Android package or desktop program', repeated)
    .option('--anywhere', 'type it wherever the agent is led');

export function define(command: Command): void {
  withBindingFlags(command.command('set'))
    .description('store a secret; its value is asked for, or read from a pipe')
    .argument('<name>', 'what models call it, such as SHOP_PASSWORD')
    .allowExcessArguments()
    .option('--totp', 'the value is the key for one-time codes')
    .option('--file', 'keep it in the owner-only file, even if there is a keyring')
    .action(set);
  withBindingFlags(command.command('bind'))
    .description('change where a stored secret may be typed')
    .argument('<name>')
    .action(bind);
  command
    .command('list')
    .description('list the names, never the values')
    .option('--json', 'print as data')
    .action(list);
  command.command('remove').description('forget a secret').argument('<name>').action(remove);
}
