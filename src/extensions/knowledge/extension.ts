import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../../config/environment.ts';
import { storeName } from '../../config/store-name.ts';
import { defineAction } from '../../core/action.ts';
import { type Message, message } from '../../core/message.ts';
import { setting } from '../../core/setting.ts';
import { DEFAULT_STORE, knowledgePath, loadedSets } from '../../retrieval/store-paths.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';
import type { Citation } from './knowledge.ts';

const PASSAGES = 4;

const searchKnowledge = { name: 'search_knowledge', args: z.object({ query: z.string().trim().min(1) }) };

/** A set that was asked for by name counts even if it is missing, so that the mistake is told. */
const setsInUse = ({ knowledge }: { knowledge: string[] }, { places }: Environment): string[] =>
  loadedSets(knowledge).filter((name) => name !== DEFAULT_STORE || existsSync(knowledgePath(places.home, name)));

/** A model needs the file's name to cite it, and not the user's folders. */
function cite(found: Citation[]): Message[] {
  const passages = found.map(({ file, place, text }) => ({ file: basename(file), place, text }));
  return passages.length > 0 ? [message('memory/passages', { passages })] : [];
}

const ownSettings = {
  knowledge: setting(z.array(storeName).default([]), {
    help: 'a knowledge set to load after the default one; none loads no set',
    can: 'use stores',
    harmless: 'none',
    value: 'NAME',
  }),
};

/** The user's documents, for the agent to search and for the planner's advice. */
export const knowledge: ExtensionDefinition<typeof ownSettings> = {
  group: 'Memory',
  settings: ownSettings,
  actions: [searchKnowledge],
  offer: (settings, environment) => ({
    actions: setsInUse(settings, environment).length > 0 ? [searchKnowledge] : [],
    forClients: true,
  }),
  async create(host) {
    const { settings, places, reporter, operator, run } = host;
    const names = setsInUse(settings, host);
    if (names.length === 0) return undefined;
    const { Knowledge, withKnowledge } = await import('./knowledge.ts');
    const { MOST_TO_CATCH_UP: mostToEmbed, openEmbeddings } = await import('../common/open-embeddings.ts');
    if (await withKnowledge(places.home, names, async (sets) => sets.isEmpty)) return undefined;
    const embeddings = openEmbeddings(settings, host, { mostToEmbed });
    // A run keeps the sets open, which spares each later search the loading. A client's calls have no end to close them at.
    const held = run && new Knowledge(places.home, names);
    function search(text: string, signal?: AbortSignal) {
      const indexing = async () => ({
        reporter,
        signal: signal ?? new AbortController().signal,
        redact: operator.redact,
      });
      const searching = { embeddings, signal, indexing };
      return held
        ? held.search(operator.redact(text), PASSAGES, searching)
        : withKnowledge(places.home, names, (sets) => sets.search(text, PASSAGES, searching));
    }
    const action = defineAction({
      ...searchKnowledge,
      effect: 'read',
      async run({ query }, { signal }) {
        const found = await search(query, signal);
        const value = found.map(({ source, text }) => ({ source, text }));
        return { says: found.length > 0 ? cite(found) : [message('effects/memory/no-match')], value };
      },
    });
    return {
      actions: [action],
      finish: () => held?.close(),
      research: async (text) =>
        cite((await search(text, run?.signal)).filter(({ relevance }) => relevance >= settings.relevance)),
    };
  },
};
