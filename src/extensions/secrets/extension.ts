import type { Environment } from '../../config/environment.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';
import { listSecrets, openSecrets } from './find-secrets.ts';
import { Redactor } from './redactor.ts';
import { declareTypeSecret, listing } from './secret-hooks.ts';
import { type SecretSettings, secretSettings } from './settings.ts';
import { lastingValue } from './totp.ts';

const entriesFor = (settings: SecretSettings, { places, env }: Environment) =>
  listSecrets(places.home, env, settings.bindSecret);

/** For text that is stored outside any run. */
export async function secretsRedactor(settings: SecretSettings, environment: Environment) {
  const redactor = new Redactor();
  for (const secret of await openSecrets(entriesFor(settings, environment), environment.reporter)) {
    redactor.watch(secret.name, lastingValue(secret));
  }
  return (text: string): string => redactor.redact(text);
}

/** Lets the agent type secrets that it knows by name only. Its hooks come from a workspace's `Secrets`. */
export const secrets: ExtensionDefinition<typeof secretSettings> = {
  group: 'Secrets',
  settings: secretSettings,
  actions: [declareTypeSecret()],
  offer(settings, environment) {
    const entries = entriesFor(settings, environment);
    if (entries.length === 0 || settings.without.includes('type_secret')) return { actions: [] };
    return { actions: [declareTypeSecret()], forClients: true, briefing: listing(entries) };
  },
};
