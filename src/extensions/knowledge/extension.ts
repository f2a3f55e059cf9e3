import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../../config/load-configuration.ts';
import type { Settings } from '../../config/settings.ts';
import { defineAction } from '../../core/action.ts';
import { type Message, message } from '../../core/message.ts';
import { DEFAULT_STORE, knowledgePath, loadedSets } from '../../retrieval/store-paths.ts';
import type { ExtensionDefinition } from '../extension-host.ts';
import { query } from '../memory/memory-calls.ts';
import type { Citation } from './knowledge.ts';

const PASSAGES = 4;

const searchKnowledge = { name: 'search_knowledge', args: z.object({ query }) };

/** A set that was asked for by name counts even if it is missing, so that the mistake is told. */
const setsInUse = ({ knowledge }: Settings, { places }: Environment): string[] =>
  loadedSets(knowledge).filter((name) => name !== DEFAULT_STORE || existsSync(knowledgePath(places.home, name)));

/** A model needs the file's name to cite it, and not the user's folders. */
function cite(found: Citation[]): Message[] {
  const passages = found.map(({ file, place, text }) => ({ file: basename(file), place, text }));
  return passages.length > 0 ? [message('memory/passages', { passages })] : [];
}

/** The user's documents, for the agent to search and for the planner's advice. */
export const knowledge: ExtensionDefinition = {
  actions: [searchKnowledge],
  offer: (settings, environment) => ({
    actions: setsInUse(settings, environment).length > 0 ? [searchKnowledge] : [],
    byHand: true,
  }),
  async create(host) {
    const { settings, places, run } = host;
    const names = setsInUse(settings, host);
    if (names.length === 0) return undefined;
    const { Knowledge, withKnowledge } = await import('./knowledge.ts');
    const { MOST_TO_CATCH_UP: mostToEmbed, openEmbeddings } = await import('../memory/open-embeddings.ts');
    if (await withKnowledge(places.home, names, async (sets) => sets.isEmpty)) return undefined;
    const embeddings = openEmbeddings(settings, host, { mostToEmbed });
    // A run keeps the sets open, which spares each later search the loading. Calls by hand have no end to close them at.
    const held = run && new Knowledge(places.home, names);
    function search(text: string, signal?: AbortSignal) {
      const indexing = async () =>
        (await import('./manage-knowledge.ts')).indexingFor({ settings, environment: host }, signal);
      const searching = { embeddings, signal, indexing };
      return held
        ? held.search(run.context().operator.redact(text), PASSAGES, searching)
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
