import { loop } from '../agent/loop.ts';
import type { Strategy } from '../agent/strategies/strategy.ts';
import type { Settings } from '../config/settings.ts';
import type { Setup } from './resources.ts';

export const STRATEGIES: Record<Settings['strategy'], (setup: Setup) => Promise<Strategy>> = {
  direct: async ({ settings, environment, customParts }) => {
    if (!settings.explore) return loop;
    const { schema, rowSchema, out, collect } = settings;
    const wantsData = [customParts.schema, customParts.rowSchema, schema, rowSchema, out, collect].some(Boolean);
    return (await import('../extensions/small-models/explore/explore.ts')).exploring(settings, environment, wantsData);
  },
  planned: async () => (await import('../agent/strategies/planned.ts')).planned,
  auto: async () => (await import('../agent/strategies/planned.ts')).auto,
  code: async ({ settings, environment }) =>
    (await import('../agent/strategies/code.ts')).codeStrategy({
      cache: environment.places.cache,
      seconds: settings.pythonTime,
    }),
};
