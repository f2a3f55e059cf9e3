import { ErrandError } from '../../core/errors.ts';
import { didYouMean } from '../../util/nearest.ts';
import { type Binding, checkHost, checkValue } from './secret.ts';
import { rebindSecret, removeSecret, storedSecrets, storeSecret } from './secret-store.ts';
import { isTotp, parseTotp, totpAddress } from './totp.ts';
import { rarityOf } from './value-finder.ts';

export interface BindingFlags {
  host?: string[];
  app?: string[];
  anywhere?: boolean;
}

/** Undefined if the flags give none. */
function bindingOf({ host = [], app = [], anywhere }: BindingFlags): Binding | undefined {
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

/** Stores a secret. Its value is asked for only once the flags are known to be sound. */
export async function setSecret(
  home: string,
  name: string,
  flags: BindingFlags & { totp?: boolean; file?: boolean },
  readValue: () => Promise<string>,
) {
  // A new value for an old secret must not set it free by accident.
  const chosen = bindingOf(flags) ?? storedSecrets(home).find((entry) => entry.name === name);
  const binding: Binding = { hosts: chosen?.hosts ?? [], apps: chosen?.apps ?? [], anywhere: chosen?.anywhere };
  const text = checkValue(name, await readValue());
  const value = flags.totp ? totpAddress(text) : text;
  if (isTotp(value)) parseTotp(name, value);
  const { account } = await storeSecret(home, { name, ...binding, value, totp: isTotp(value) }, Boolean(flags.file));
  return { binding, isInKeyring: Boolean(account), isCommon: rarityOf(value) === 'common' };
}

export async function bindSecret(home: string, name: string, flags: BindingFlags, env: NodeJS.ProcessEnv) {
  const binding = bindingOf(flags);
  if (!binding) throw new ErrandError('input', 'Say where it may be typed, with --host, --app or --anywhere.');
  const isVariable = env[`ERRAND_SECRET_${name}`];
  requireStored(home, name, isVariable ? ' Bind a variable with --bind-secret, or bindSecret in config.yaml.' : '');
  await rebindSecret(home, name, binding);
  return binding;
}

/** Resolves to what the user should know of a variable that still holds the secret, if one does. */
export async function forgetSecret(home: string, name: string, env: NodeJS.ProcessEnv): Promise<string> {
  const variable = `ERRAND_SECRET_${name}`;
  const note = env[variable] ? ` The variable ${variable} is set: unset it to be rid of that value.` : '';
  requireStored(home, name, note);
  await removeSecret(home, name);
  return note;
}
