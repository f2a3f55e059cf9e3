import { searchIsOn } from '../tools/search/choose-engine.ts';
import type { FeatureDefinition } from './feature-host.ts';
import { FIND_INSTRUMENTS, READ_INSTRUMENT, RUN_INSTRUMENT, SEARCH_WEB } from './tools/declarations.ts';
import { mcpFiles, ownInstrumentFolders } from './tools/tool-places.ts';

// Each loads its code only once it is known to be in use.

export const webSearch: FeatureDefinition = {
  actions: [SEARCH_WEB],
  offer: (settings) => ({ actions: searchIsOn(settings) ? [SEARCH_WEB] : [] }),
  async create({ run, ...host }) {
    if (!run || !searchIsOn(host.settings)) return undefined;
    return (await import('./tools/search-feature.ts')).searchFeature({ ...host, run });
  },
};

export const instruments: FeatureDefinition = {
  actions: [RUN_INSTRUMENT, READ_INSTRUMENT, FIND_INSTRUMENTS],
  // Which of them are offered depends on the task.
  offer: () => ({ actions: [] }),
  async create({ run, ...host }) {
    if (!run || host.settings.without.includes(RUN_INSTRUMENT.name)) return undefined;
    const own = ownInstrumentFolders(host);
    if (own.length === 0 && !host.settings.builtInInstruments) return undefined;
    return (await import('./tools/instruments-feature.ts')).instrumentsFeature({ ...host, run }, own);
  },
};

export const mcpTools: FeatureDefinition = {
  async create({ run, ...host }) {
    const files = run ? mcpFiles(host) : [];
    if (!run || files.length === 0) return undefined;
    return (await import('./tools/mcp-feature.ts')).mcpFeature({ ...host, run }, files);
  },
};
