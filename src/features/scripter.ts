import type { FeatureDefinition } from './feature-host.ts';

/** Lets a plan hand work that needs no screen to a loop that writes Python. */
export const scripter: FeatureDefinition = {
  create(host) {
    const { run, settings } = host;
    if (!run || !settings.scripter) return undefined;
    return {
      script: async (goal, known, signal) =>
        (await import('./scripter/run-script.ts')).runScript({ ...host, run }, goal, known, signal),
    };
  },
};
