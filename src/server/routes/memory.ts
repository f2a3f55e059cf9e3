import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import {
  addKnowledge,
  listKnowledge,
  removeKnowledge,
  searchKnowledge,
} from '../../extensions/knowledge/manage-knowledge.ts';
import { addMemory, forgetMemories, listMemories, searchMemories } from '../../extensions/memory/manage-memory.ts';
import { DEFAULT_STORE, documentsFolder } from '../../retrieval/store-paths.ts';
import { checkPath } from '../path-guard.ts';
import { route } from '../route.ts';
import { askedSettings, NOTHING } from '../schemas.ts';
import { setupFor } from '../services.ts';

const FOUND = 20;

const { memory } = askedSettings;
const search = z.string().trim().max(1000);
const set = z.string().optional().describe('a knowledge set; by default the default one');
const paths = z.array(z.string().trim().min(1).max(4096)).max(100);

const isCopy = (home: string, path: string, name = DEFAULT_STORE) => dirname(path) === documentsFolder(home, name);

export const MEMORY_ROUTES = {
  'GET /memories': route({
    summary: 'Memories, newest first, or those that a search finds, best first',
    input: z.object({ memory, search: search.optional() }),
    reply: z.array(z.object({ id: z.int(), kind: z.string(), text: z.string(), date: z.string() })),
    async handle({ search, ...asked }, services, { req }) {
      const setup = setupFor(services, asked);
      const found = await (search ? searchMemories(setup, search, FOUND, req.raw.signal) : listMemories(setup));
      return found.map((memo) => ({ ...memo, date: memo.date.toISOString(), expires: memo.expires?.toISOString() }));
    },
  }),
  'POST /memories': route({
    summary: 'Keep a fact',
    input: z.object({ memory, text: z.string() }),
    reply: NOTHING,
    status: 201,
    async handle({ text, ...asked }, services) {
      await addMemory(setupFor(services, asked), text);
      return {};
    },
  }),
  'POST /memories/forget': route({
    summary: 'Forget memories',
    input: z.object({ memory, ids: z.array(z.int()) }),
    reply: z.object({ forgotten: z.int() }),
    handle: async ({ ids, ...asked }, services) => ({
      forgotten: await forgetMemories(setupFor(services, asked), ids),
    }),
  }),
  'GET /knowledge': route({
    summary: 'The indexed documents of every set',
    input: NOTHING,
    reply: z.array(
      z.object({
        set: z.string(),
        path: z.string(),
        indexed: z.string(),
        copy: z.boolean().describe('it was uploaded'),
      }),
    ),
    handle: (_input, services) =>
      listKnowledge(setupFor(services, {})).map((file) => ({
        ...file,
        indexed: file.indexed.toISOString(),
        copy: isCopy(services.home, file.path, file.set),
      })),
  }),
  'GET /knowledge/search': route({
    summary: 'Passages, best first',
    input: z.object({ search: search.min(1), set }),
    reply: z.array(z.object({ source: z.string(), text: z.string(), score: z.number() })),
    handle: ({ search, set }, services, { req }) =>
      searchKnowledge(setupFor(services, {}), search, { limit: FOUND, set, signal: req.raw.signal }),
  }),
  'POST /knowledge': route({
    summary: "Index files and folders below the server's folder; with none, those that were added before",
    input: z.object({ paths: paths.default([]), set }),
    reply: z.object({ skipped: z.array(z.object({ path: z.string(), reason: z.string() })) }),
    handle({ paths, set }, services) {
      const { environment, closed } = services.resources;
      for (const path of paths) checkPath(path, environment.places);
      return addKnowledge(setupFor(services, {}), paths, closed, set);
    },
  }),
  'POST /knowledge/remove': route({
    summary: 'Take files or folders out of the index. The files themselves stay, except for uploaded copies',
    input: z.object({ paths, set }),
    reply: z.object({ removed: z.int() }),
    handle({ paths, set }, services) {
      const removed = removeKnowledge(setupFor(services, {}), paths, set);
      for (const path of paths) if (isCopy(services.home, path, set)) rmSync(path, { force: true });
      return { removed };
    },
  }),
};
