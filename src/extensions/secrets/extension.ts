import type { Environment } from '../../config/load-configuration.ts';
import type { Settings } from '../../config/settings.ts';
import type { ExtensionDefinition } from '../extension-host.ts';
import { listSecrets, openSecrets } from './find-secrets.ts';
import { Redactor } from './redactor.ts';
import { declareTypeSecret, listing, secretsHooks } from './secret-hooks.ts';
import { lastingValue } from './totp.ts';

const entriesFor = (settings: Settings, { places, env }: Environment) =>
  listSecrets(places.home, env, settings.bindSecret);

/** For text that is stored outside any run. */
export async function secretsRedactor(settings: Settings, environment: Environment): Promise<(text: string) => string> {
  const redactor = new Redactor();
  for (const secret of await openSecrets(entriesFor(settings, environment), environment.reporter)) {
    redactor.watch(secret.name, lastingValue(secret));
  }
  return (text) => redactor.redact(text);
}

/** Lets the agent type secrets that it knows by name only, and keeps their values out of all that it sees. */
export const secrets: ExtensionDefinition = {
  actions: [declareTypeSecret()],
  offer(settings, environment) {
    const entries = entriesFor(settings, environment);
    if (entries.length === 0 || settings.without.includes('type_secret')) return { actions: [] };
    return { actions: [declareTypeSecret()], byHand: true, briefing: listing(entries) };
  },
  // It is made with no secrets too, since whatever goes into a password field becomes one.
  create: async (host) => secretsHooks(host, await openSecrets(entriesFor(host.settings, host), host.reporter)),
};
