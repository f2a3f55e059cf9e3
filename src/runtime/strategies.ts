import { loop } from '../agent/loop.ts';
import type { Strategy } from '../agent/strategies/strategy.ts';
import type { RunParts } from './run-request.ts';
import type { Settings } from './settings.ts';

export const STRATEGIES: Record<Settings['strategy'], (parts: RunParts) => Promise<Strategy>> = {
  direct: async () => loop,
  planned: async () => (await import('../agent/strategies/planned.ts')).planned,
  auto: async () => (await import('../agent/strategies/planned.ts')).auto,
  code: async ({ settings, places }) =>
    (await import('../agent/strategies/code.ts')).codeStrategy({ cache: places.cache, seconds: settings.pythonTime }),
};
