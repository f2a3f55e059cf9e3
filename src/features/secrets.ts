import type { Surroundings } from '../config/load-configuration.ts';
import type { Settings } from '../config/settings.ts';
import { listSecrets, openSecrets } from '../secrets/find-secrets.ts';
import { Redactor } from '../secrets/redactor.ts';
import { lastingValue } from '../secrets/totp.ts';
import type { FeatureDefinition } from './feature-host.ts';
import { declareTypeSecret, listing, secretsFeature } from './secrets/secrets-feature.ts';

const entriesFor = (settings: Settings, { places, env }: Surroundings) =>
  listSecrets(places.home, env, settings.bindSecret);

/** For text that is stored outside any run. */
export async function secretsRedactor(settings: Settings, around: Surroundings): Promise<(text: string) => string> {
  const redactor = new Redactor();
  for (const secret of await openSecrets(entriesFor(settings, around), around.reporter)) {
    redactor.watch(secret.name, lastingValue(secret));
  }
  return (text) => redactor.redact(text);
}

/** Lets the agent type secrets that it knows by name only, and keeps their values out of all that it sees. */
export const secrets: FeatureDefinition = {
  actions: [declareTypeSecret()],
  offer(settings, around) {
    const entries = entriesFor(settings, around);
    if (entries.length === 0 || settings.without.includes('type_secret')) return { actions: [] };
    return { actions: [declareTypeSecret()], byHand: true, briefing: listing(entries) };
  },
  // It is made with no secrets too, since whatever goes into a password field becomes one.
  create: async (host) => secretsFeature(host, await openSecrets(entriesFor(host.settings, host), host.reporter)),
};
