import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ErrandError, errorText } from '../../core/errors.ts';
import { readText, writeAtomically } from '../../util/files.ts';
import { takeLock } from '../../util/take-lock.ts';
import { inKeyring } from './keyring.ts';
import type { Binding, Secret } from './secret.ts';

const VERSION = 1;
const LOCK_WAIT_MS = 20_000;

const entrySchema = z.object({
  name: z.string(),
  hosts: z.array(z.string()),
  apps: z.array(z.string()),
  anywhere: z.boolean().optional(),
  totp: z.boolean(),
  /** The value itself, or else its account in the system keyring. */
  value: z.string().optional(),
  account: z.string().optional(),
});

export type StoredSecret = z.output<typeof entrySchema>;

export const secretsFile = (home: string): string => join(home, 'secrets.json');

export function storedSecrets(home: string): StoredSecret[] {
  const file = secretsFile(home);
  if (!existsSync(file)) return [];
  const text = readText(file);
  let stored: { version?: number; secrets?: unknown } | undefined;
  try {
    stored = JSON.parse(text);
  } catch {
    // The parser's own message would quote the file.
  }
  if ((stored?.version ?? 0) > VERSION) {
    throw new ErrandError('setup', `${file} was written by a newer Errand. Update Errand to use it.`);
  }
  const parsed = z.array(entrySchema).safeParse(stored?.secrets);
  if (parsed.success) return parsed.data;
  throw new ErrandError('setup', `${file} is damaged. Mend it, or remove it and set the secrets again.`);
}

/** Several commands may change the file at once, and none may undo another's change. */
async function locked<Result>(home: string, work: () => Result): Promise<Result> {
  const lock = `${secretsFile(home)}.lock`;
  mkdirSync(home, { recursive: true });
  const { default: pRetry } = await import('p-retry');
  const busy = new ErrandError('setup', 'Another process is changing the secrets. Try again once it has ended.');
  const release = await pRetry(() => takeLock(lock) ?? Promise.reject(busy), {
    retries: Number.POSITIVE_INFINITY,
    maxRetryTime: LOCK_WAIT_MS,
    minTimeout: 20,
    factor: 1,
    shouldRetry: ({ error }) => error === busy,
  });
  try {
    return work();
  } finally {
    release();
  }
}

const save = (home: string, secrets: StoredSecret[]): void =>
  writeAtomically(secretsFile(home), `${JSON.stringify({ version: VERSION, secrets }, null, 2)}\n`, 0o600);

/** Changes where a stored secret may be typed, and leaves its value alone. */
export const rebindSecret = (home: string, name: string, binding: Binding): Promise<void> =>
  locked(home, () => {
    const rebound = (entry: StoredSecret) =>
      entry.name === name ? { ...entry, anywhere: undefined, ...binding } : entry;
    save(home, storedSecrets(home).map(rebound));
  });

/** Puts `entry` in the place of the secret of that name, and returns the one that was there. */
async function replace(home: string, name: string, entry?: StoredSecret): Promise<StoredSecret | undefined> {
  const old = await locked(home, () => {
    const all = storedSecrets(home);
    save(home, [...all.filter((other) => other.name !== name), ...(entry ? [entry] : [])]);
    return all.find((other) => other.name === name);
  });
  if (!old?.account) return old;
  await inKeyring(old.account, (item, signal) => item.deleteCredential(signal)).catch((error) => {
    throw new ErrandError(
      'setup',
      `The change is made, but the old value is still in the system keyring (${errorText(error)}). ` +
        `Remove "${old.account}" from it yourself.`,
    );
  });
  return old;
}

/** Keeps a value in the system keyring or, where there is none or `inFile` is set, in the owner-only file. */
export async function storeSecret(
  home: string,
  { value, ...facts }: Secret & { totp: boolean },
  inFile: boolean,
): Promise<StoredSecret> {
  storedSecrets(home);
  // A new account each time, so that neither another data folder nor a failed change touches a value in use.
  const account = `${facts.name}-${randomBytes(4).toString('hex')}`;
  const keep = () => inKeyring(account, (item, signal) => item.setPassword(value, signal)).then(() => true);
  const entry = !inFile && (await keep().catch(() => false)) ? { ...facts, account } : { ...facts, value };
  await replace(home, facts.name, entry);
  return entry;
}

export const removeSecret = (home: string, name: string): Promise<unknown> => replace(home, name);

export async function storedValue({ value, account = '' }: StoredSecret): Promise<string> {
  const found = value ?? (await inKeyring(account, (item, signal) => item.getPassword(signal)));
  if (!found) throw new Error('it is no longer there');
  return found;
}
