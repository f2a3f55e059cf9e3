import { beforeEach } from 'vitest';
import { KEY, mockProvider, providerEnv } from './mock-provider.ts';
import { sharedErrand } from './shared-errand.ts';

/** An Errand with an environment of its own, `env`, which a test may change. The process's has no part in it. */
export async function hostedRig() {
  const env = { ERRAND_BROWSER: process.env.ERRAND_BROWSER };
  const shared = await sharedErrand({ env });
  beforeEach(() => {
    for (const name of Object.keys(env)) if (name !== 'ERRAND_BROWSER') delete env[name];
    Object.assign(env, providerEnv());
    shared.notices.length = 0;
  });

  /** Runs a task against a new mock provider. `routes` are its other paths, and `at` is added to its address. */
  async function runAgainst(format, answers, { routes, at = '', ...options } = {}, task = undefined) {
    const { origin, requests, hits } = await mockProvider(format, answers, routes);
    const result = await shared.attempt({ model: format.model, baseUrl: origin + at, apiKey: KEY, ...options }, task);
    return { ...result, requests, hits };
  }
  return { ...shared, env, runAgainst };
}
