import { loop } from '../agent/loop.ts';
import type { Strategy } from '../agent/strategies/strategy.ts';
import type { Settings } from '../config/settings.ts';

export const STRATEGIES: Record<Settings['strategy'], () => Promise<Strategy>> = {
  direct: async () => loop,
};
