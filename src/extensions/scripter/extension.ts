import type { StrategyOptions } from '../../agent/extension.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';

/** Lets a plan hand work that needs no screen to a loop that writes Python. */
export const scripter: ExtensionDefinition = {
  create(host) {
    const { run, settings } = host;
    if (!run || !settings.scripter) return undefined;
    const offScreen: StrategyOptions['offScreen'] = async (goal, known, signal) =>
      (await import('./run-script.ts')).runScript({ ...host, run }, goal, known, signal);
    return { strategy: (options, next) => next({ ...options, offScreen }) };
  },
};
