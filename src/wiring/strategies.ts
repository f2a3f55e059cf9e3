import { loop } from '../agent/loop.ts';
import type { Strategy } from '../agent/strategies/strategy.ts';
import type { Settings } from '../config/settings.ts';
import type { Setup } from './resources.ts';

export const STRATEGIES: Record<Settings['strategy'], (setup: Setup) => Promise<Strategy>> = {
  direct: async ({ settings, around, extensions }) => {
    if (!settings.explore) return loop;
    const { schema, rowSchema, out, collect } = settings;
    const wantsData = [extensions.schema, extensions.rowSchema, schema, rowSchema, out, collect].some(Boolean);
    return (await import('../features/explore/explore.ts')).exploring(settings, around, wantsData);
  },
  planned: async () => (await import('../agent/strategies/planned.ts')).planned,
  auto: async () => (await import('../agent/strategies/planned.ts')).auto,
  code: async ({ settings, around }) =>
    (await import('../agent/strategies/code.ts')).codeStrategy({
      cache: around.places.cache,
      seconds: settings.pythonTime,
    }),
};
