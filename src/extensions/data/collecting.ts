import type { ExtensionDefinition } from '../common/extension-host.ts';
import { collectForClient } from './client-table.ts';
import { clientTable, collect, collectTable } from './collecting-calls.ts';
import { loadSchema } from './load-schema.ts';
import { type RowSettings, rowSettings } from './settings.ts';

const calls = [collect, collectTable];

const isCollecting = (settings: RowSettings): boolean =>
  settings.collect ?? Boolean(settings.out ?? settings.rowSchema);

export const collectingForClients: ExtensionDefinition<unknown, { surface: string }> = {
  offer: ({ surface }) => ({ actions: surface.includes('browser') ? [clientTable] : [], forClients: 'only' }),
  create: (host) =>
    host.run || !host.operator.traits.has('table') ? undefined : { actions: [collectForClient(host)] },
};

/** Gathers rows outside the prompt, and saves them however the run ends. */
export const collecting: ExtensionDefinition<typeof rowSettings> = {
  group: 'Data',
  settings: rowSettings,
  actions: calls,
  offer: (settings) => ({ actions: isCollecting(settings) ? calls : [] }),
  async check({ rowSchema }, customParts) {
    if (rowSchema && !customParts.rowSchema) loadSchema(rowSchema, 'rowSchema');
  },
  async create(host) {
    const { settings, customParts, run } = host;
    const wanted = customParts.rowSchema ? (settings.collect ?? true) : isCollecting(settings);
    if (!run || !wanted || calls.every(({ name }) => settings.without.includes(name))) return undefined;
    return (await import('./collector.ts')).collector(host, run);
  },
};
