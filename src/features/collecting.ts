import type { Settings } from '../config/settings.ts';
import { collect, collectTable } from './data/collecting-calls.ts';
import type { FeatureDefinition } from './feature-host.ts';

const calls = [collect, collectTable];

const isCollecting = (settings: Settings): boolean => settings.collect ?? Boolean(settings.out ?? settings.rowSchema);

/** Gathers rows outside the prompt, and saves them however the run ends. */
export const collecting: FeatureDefinition = {
  actions: calls,
  offer: (settings) => ({ actions: isCollecting(settings) ? calls : [] }),
  async create(host) {
    const { settings, extensions, run } = host;
    const wanted = extensions.rowSchema ? (settings.collect ?? true) : isCollecting(settings);
    if (!run || !wanted || calls.every(({ name }) => settings.without.includes(name))) return undefined;
    return (await import('./data/collector.ts')).collector(host, run);
  },
};
