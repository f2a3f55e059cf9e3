import { mkdirSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { storeName } from '../../config/store-name.ts';
import { copyPath, keepDocument } from '../../extensions/knowledge/kept-documents.ts';
import { setNames } from '../../extensions/knowledge/knowledge.ts';
import { KnowledgeSet, MAX_MEGABYTES } from '../../extensions/knowledge/knowledge-set.ts';
import { DEFAULT_STORE, knowledgePath, NO_STORE, rulesFolder, storeNames } from '../../retrieval/store-paths.ts';
import { sha256 } from '../../util/digest.ts';
import { isFile } from '../../util/paths.ts';
import { Refusal } from '../refusal.ts';
import { readBytes, route } from '../route.ts';
import { NOTHING } from '../schemas.ts';
import { setupFor } from '../services.ts';

const stores = z.object({ memories: z.array(z.string()), sets: z.array(z.string()) });

const storesIn = (home: string) => ({
  memories: storeNames(home),
  sets: [...new Set([DEFAULT_STORE, ...setNames(home)])],
});

export const STORE_ROUTES = {
  'GET /stores': route({
    summary: 'The names of the memory stores and of the knowledge sets',
    input: NOTHING,
    reply: stores,
    handle: (_input, { home }) => storesIn(home),
  }),
  'POST /stores': route({
    summary: 'Make an empty memory store or knowledge set',
    input: z.object({ kind: z.enum(['memories', 'sets']), name: storeName }),
    reply: stores,
    status: 201,
    handle({ kind, name }, { home }) {
      const twin = [NO_STORE, ...storesIn(home)[kind]].find((other) => other.toLowerCase() === name.toLowerCase());
      if (twin) throw new Refusal(409, `The name "${twin}" is taken. Choose another.`);
      if (kind === 'sets') new KnowledgeSet(knowledgePath(home, name)).store.close();
      else mkdirSync(rulesFolder(home, name), { recursive: true });
      return storesIn(home);
    },
  }),
  'POST /knowledge/documents': route({
    summary: 'Keep a copy of a document in a knowledge set, and index it',
    upload: true,
    input: z.object({
      set: storeName.default(DEFAULT_STORE),
      name: z.string().max(1000).describe("the file's name, whose extension says how it is read"),
      replaces: z.string().optional().describe('the version of another document of this name, which then goes'),
    }),
    reply: z.object({
      outcome: z.enum(['read', 'unchanged', 'taken']).describe('taken: another document has this name, and stays'),
      version: z.string().describe('of the document that has this name now'),
    }),
    async handle({ set, name, replaces }, services, context) {
      const bytes = await readBytes(
        context,
        MAX_MEGABYTES * 1e6,
        `${name} is over the limit of ${MAX_MEGABYTES} MB. Split it.`,
      );
      const setup = setupFor(services, {});
      const path = copyPath(setup, set, name);
      const [version, old] = [sha256(bytes), isFile(path) ? sha256(readFileSync(path)) : undefined];
      if (old && old !== version && old !== replaces) return { outcome: 'taken' as const, version: old };
      const { read } = await keepDocument(setup, set, name, bytes, services.resources.closed);
      return { outcome: read > 0 ? ('read' as const) : ('unchanged' as const), version };
    },
  }),
};
