import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { findPlaces } from '../../config/places.ts';
import { ErrandError } from '../../core/errors.ts';
import { SILENT } from '../../core/reporter.ts';
import { listSecrets } from '../../extensions/secrets/find-secrets.ts';
import {
  type Binding,
  checkHost,
  checkValue,
  MAX_SECRET_LENGTH,
  placesOf,
  secretName,
} from '../../extensions/secrets/secret.ts';
import {
  rebindSecret,
  removeSecret,
  secretsFile,
  storedSecrets,
  storeSecret,
} from '../../extensions/secrets/secret-store.ts';
import { isTotp, parseTotp, totpAddress } from '../../extensions/secrets/totp.ts';
import { rarityOf } from '../../extensions/secrets/value-finder.ts';
import { CATALOG, loadSettings } from '../../runtime/settings.ts';
import { decodeText } from '../../util/files.ts';
import { didYouMean } from '../../util/nearest.ts';
import { print, printJson, printTable } from '../output.ts';

interface SetFlags {
  host?: string[];
  app?: string[];
  anywhere?: boolean;
  totp?: boolean;
  file?: boolean;
}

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

/** Undefined if the flags give none. */
function bindingOf({ host = [], app = [], anywhere }: SetFlags): Binding | undefined {
  const isListed = host.length + app.length > 0;
  if (isListed && anywhere) throw new ErrandError('input', 'Give either --anywhere, or --host and --app.');
  if (app.some((one) => one.trim() === '')) throw new ErrandError('input', '--app needs a package or a program name.');
  return isListed || anywhere ? { hosts: host.map(checkHost), apps: app, anywhere } : undefined;
}

function requireStored(home: string, name: string, otherwise: string): void {
  const names = storedSecrets(home).map((entry) => entry.name);
  if (names.includes(name)) return;
  throw new ErrandError('input', `No secret ${name} is stored.${otherwise || didYouMean(name, names)}`);
}

async function bind(given: string, flags: SetFlags): Promise<void> {
  const { home } = findPlaces(process.env);
  const [name, binding] = [secretName(given), bindingOf(flags)];
  if (!binding) throw new ErrandError('input', 'Say where it may be typed, with --host, --app or --anywhere.');
  const isVariable = process.env[`ERRAND_SECRET_${name}`];
  requireStored(home, name, isVariable ? ` Bind a variable with --bind-secret, or bindSecret in config.yaml.` : '');
  await rebindSecret(home, name, binding);
  print(`${name} may be typed: ${describe(binding)}.`);
}

async function set(given: string, flags: SetFlags, { args }: Command) {
  const { totp, file } = flags;
  if (args.length > 1 || given.includes('=')) {
    throw new ErrandError(
      'input',
      'A value on the command line stays in the shell\'s history. Run "errand secrets set NAME" and type it, or pipe it in.',
    );
  }
  const { home } = findPlaces(process.env);
  const name = secretName(given);
  // A new value for an old secret must not set it free by accident.
  const {
    hosts = [],
    apps = [],
    anywhere,
  } = bindingOf(flags) ?? storedSecrets(home).find((entry) => entry.name === name) ?? {};
  const binding = { hosts, apps, anywhere };
  const text = checkValue(name, await readValue(name));
  const value = totp ? totpAddress(text) : text;
  if (isTotp(value)) parseTotp(name, value);
  const { account } = await storeSecret(home, { name, ...binding, value, totp: isTotp(value) }, Boolean(file));
  const store = account ? 'the system keyring' : `${secretsFile(home)}, unencrypted but for your account only`;
  print(`Stored ${name} in ${store}.\nIt may be typed: ${describe(binding)}.`);
  if (rarityOf(value) === 'common') print('The value is very short or common, so it is hidden only once it is typed.');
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
  const { home } = findPlaces(process.env);
  const name = secretName(given);
  const variable = `ERRAND_SECRET_${name}`;
  const note = process.env[variable] ? ` The variable ${variable} is set: unset it to be rid of that value.` : '';
  requireStored(home, name, note);
  await removeSecret(home, name);
  print(`Removed ${name}.${note}`);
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
