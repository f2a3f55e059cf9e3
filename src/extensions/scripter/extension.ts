import type { StrategyOptions } from '../../agent/extension.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';

/** Lets a plan use Python: in a loop of its own for work that needs no screen, and as the actions of a subgoal. */
export const scripter: ExtensionDefinition = {
  create(host) {
    const { run, settings } = host;
    if (!run || !settings.scripter) return undefined;
    const offScreen: StrategyOptions['offScreen'] = async (goal, known, signal) =>
      (await import('./run-script.ts')).runScript({ ...host, run }, goal, known, signal);
    const sandbox = { cache: host.places.cache, seconds: settings.pythonTime };
    return { strategy: (options, next) => next({ ...options, offScreen, sandbox }) };
  },
};
