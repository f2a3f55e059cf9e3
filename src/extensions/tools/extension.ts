import type { ExtensionDefinition } from '../common/extension-host.ts';
import { FIND_INSTRUMENTS, READ_INSTRUMENT, RUN_INSTRUMENT, SEARCH_WEB } from './declarations.ts';
import { readServers } from './mcp/server-config.ts';
import { searchIsOn } from './search/choose-engine.ts';
import { type ToolSettings, toolSettings } from './settings.ts';
import { mcpFiles, ownInstrumentFolders } from './tool-places.ts';

// Each loads its code only once it is known to be in use.

export const webSearch: ExtensionDefinition<typeof toolSettings> = {
  group: 'Tools',
  settings: toolSettings,
  actions: [SEARCH_WEB],
  offer: (settings) => ({ actions: searchIsOn(settings) ? [SEARCH_WEB] : [] }),
  async create({ run, ...host }) {
    if (!run || !searchIsOn(host.settings)) return undefined;
    return (await import('./search/search-hooks.ts')).searchHooks({ ...host, run });
  },
};

export const instruments: ExtensionDefinition<unknown, ToolSettings> = {
  actions: [RUN_INSTRUMENT, READ_INSTRUMENT, FIND_INSTRUMENTS],
  // Which of them are offered depends on the task.
  offer: () => ({ actions: [] }),
  async create({ run, ...host }) {
    if (!run || host.settings.without.includes(RUN_INSTRUMENT.name)) return undefined;
    const own = ownInstrumentFolders(host);
    if (own.length === 0 && !host.settings.builtInInstruments) return undefined;
    return (await import('./instruments/instrument-hooks.ts')).instrumentsHooks({ ...host, run }, own);
  },
};

export const mcpTools: ExtensionDefinition<unknown, ToolSettings> = {
  async check({ mcpConfig }) {
    for (const file of mcpConfig) readServers(file);
  },
  async create({ run, ...host }) {
    const files = run ? mcpFiles(host) : [];
    if (!run || files.length === 0) return undefined;
    return (await import('./mcp/mcp-hooks.ts')).mcpHooks({ ...host, run }, files);
  },
};
