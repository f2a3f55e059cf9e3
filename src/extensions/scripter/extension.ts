import type { ExtensionDefinition } from '../extension-host.ts';

/** Lets a plan hand work that needs no screen to a loop that writes Python. */
export const scripter: ExtensionDefinition = {
  create(host) {
    const { run, settings } = host;
    if (!run || !settings.scripter) return undefined;
    return {
      script: async (goal, known, signal) =>
        (await import('./run-script.ts')).runScript({ ...host, run }, goal, known, signal),
    };
  },
};
