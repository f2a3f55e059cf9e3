import { loop } from '../agent/loop.ts';
import type { Strategy } from '../agent/strategies/strategy.ts';
import type { Settings } from '../config/settings.ts';

export const STRATEGIES: Record<Settings['strategy'], () => Promise<Strategy>> = {
  direct: async () => loop,
  planned: async () => (await import('../agent/strategies/planned.ts')).planned,
  auto: async () => (await import('../agent/strategies/planned.ts')).auto,
};
