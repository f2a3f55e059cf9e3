import type { Settings } from '../../config/settings.ts';
import type { ExtensionDefinition } from '../extension-host.ts';
import { collect, collectTable } from './collecting-calls.ts';

const calls = [collect, collectTable];

const isCollecting = (settings: Settings): boolean => settings.collect ?? Boolean(settings.out ?? settings.rowSchema);

/** Gathers rows outside the prompt, and saves them however the run ends. */
export const collecting: ExtensionDefinition = {
  actions: calls,
  offer: (settings) => ({ actions: isCollecting(settings) ? calls : [] }),
  async create(host) {
    const { settings, customParts, run } = host;
    const wanted = customParts.rowSchema ? (settings.collect ?? true) : isCollecting(settings);
    if (!run || !wanted || calls.every(({ name }) => settings.without.includes(name))) return undefined;
    return (await import('./collector.ts')).collector(host, run);
  },
};
