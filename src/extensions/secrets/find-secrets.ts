import { ErrandError, errorText } from '../../core/errors.ts';
import type { Reporter } from '../../core/reporter.ts';
import { didYouMean } from '../../util/nearest.ts';
import { type Binding, checkHost, checkValue, type Secret, secretName } from './secret.ts';
import { type StoredSecret, storedSecrets, storedValue } from './secret-store.ts';
import { isTotp, parseTotp } from './totp.ts';

const PREFIX = 'ERRAND_SECRET_';

interface SecretEntry extends StoredSecret {
  source: 'environment' | 'keyring' | 'file';
}

function parseBinding(places: string): Binding {
  const all = places.split(',').map((place) => place.trim());
  if (all.includes('*')) return { hosts: [], apps: [], anywhere: true };
  const isApp = (place: string) => /^app:\D/.test(place);
  return {
    hosts: all.filter((place) => !isApp(place)).map(checkHost),
    apps: all.filter(isApp).map((place) => place.slice('app:'.length)),
    anywhere: false,
  };
}

/** Every secret, by name, with no keyring opened. A variable replaces a stored value but keeps its binding. */
export function listSecrets(home: string, env: NodeJS.ProcessEnv, bindings: Record<string, string>): SecretEntry[] {
  const found = new Map<string, SecretEntry>(
    storedSecrets(home).map((entry) => [entry.name, { ...entry, source: entry.account ? 'keyring' : 'file' }]),
  );
  for (const [variable, given] of Object.entries(env)) {
    if (!variable.startsWith(PREFIX) || !given?.trim()) continue;
    const name = secretName(variable.slice(PREFIX.length));
    const { hosts = [], apps = [], anywhere } = found.get(name) ?? {};
    const value = checkValue(name, given);
    if (isTotp(value)) parseTotp(name, value);
    found.set(name, { name, hosts, apps, anywhere, value, totp: isTotp(value), source: 'environment' });
  }
  for (const [name, places] of Object.entries(bindings)) {
    const entry = found.get(secretName(name));
    // A misspelt name would leave the real secret with no binding.
    if (!entry) {
      const hint = didYouMean(name, found.keys()) || ` Set ${PREFIX}${secretName(name)}, or drop the binding.`;
      throw new ErrandError('input', `--bind-secret names ${name}, but there is no such secret.${hint}`);
    }
    Object.assign(entry, parseBinding(places));
  }
  return [...found.values()].sort((a, b) => a.name.localeCompare(b.name, 'en'));
}

/** The secrets with their values. One that the keyring will not give is reported and left out. */
export async function openSecrets(entries: SecretEntry[], reporter: Reporter): Promise<Secret[]> {
  const opened = entries.map(async (entry) => {
    const { name, hosts, apps, anywhere } = entry;
    try {
      return [{ name, hosts, apps, anywhere, value: await storedValue(entry) }];
    } catch (error) {
      reporter.notice(
        `The secret ${name} is left out, as the system keyring did not give it (${errorText(error)}). ` +
          `Unlock the keyring or, for runs with no desktop session, run "errand secrets set ${name} --file".`,
      );
      return [];
    }
  });
  return (await Promise.all(opened)).flat();
}
