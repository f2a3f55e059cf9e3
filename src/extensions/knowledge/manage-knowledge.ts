import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { storeName } from '../../config/store-name.ts';
import { ErrandError } from '../../core/errors.ts';
import { DEFAULT_STORE, knowledgePath, loadedSets, NO_STORE } from '../../retrieval/store-paths.ts';
import { MOST_TO_CATCH_UP, type Owner, openEmbeddings } from '../common/open-embeddings.ts';
import { type Citation, openSet, setNames, withKnowledge } from './knowledge.ts';
import { type Indexing, type IndexReport, KnowledgeSet } from './knowledge-set.ts';

export const NO_DOCUMENTS = 'There are no documents yet. Add some with "errand knowledge add PATH".';

/** The name becomes a file's. */
export function checkedName(name: string): string {
  if (name !== NO_STORE && storeName.safeParse(name).success) return name;
  throw new ErrandError('input', 'The name of a set is up to 64 letters, digits and _ . @ -, and not "none".');
}

function existingSet({ environment }: Owner, name: string): KnowledgeSet {
  const set = openSet(environment.places.home, checkedName(name));
  if (!set) throw new ErrandError('input', NO_DOCUMENTS);
  return set;
}

async function indexingFor(
  { environment, openRedactor }: Owner,
  signal = new AbortController().signal,
): Promise<Indexing> {
  return { reporter: environment.reporter, signal, redact: await openRedactor() };
}

/** Indexes files and folders; with none, those that were added before. It fetches the embedding model. */
export async function addKnowledge(owner: Owner, paths: string[], signal: AbortSignal, name = DEFAULT_STORE) {
  const { settings, environment } = owner;
  if (paths.includes('')) throw new ErrandError('input', 'A path is empty. Name a file or a folder.');
  const named = paths.map((path) => resolve(environment.places.cwd, path));
  if (named.length > 0 && !named.some(existsSync)) {
    throw new ErrandError('input', `${named[0]} does not exist. Check the path.`);
  }
  const indexing = await indexingFor(owner, signal);
  const path = knowledgePath(environment.places.home, checkedName(name));
  const set = named.length > 0 ? new KnowledgeSet(path) : existingSet(owner, name);
  try {
    const report: IndexReport = await set.add(named, indexing);
    await openEmbeddings(settings, environment, { download: true, signal }).index(set.store, signal);
    return report;
  } finally {
    set.store.close();
  }
}

/** The indexed files of one set, or of all. */
export const listKnowledge = ({ environment: { places } }: Owner, only?: string) =>
  (only === undefined ? setNames(places.home) : [checkedName(only)]).flatMap((name) => {
    const set = openSet(places.home, name);
    try {
      return (set?.files() ?? []).map((row) => ({ set: name, ...row, indexed: new Date(row.indexed) }));
    } finally {
      set?.store.close();
    }
  });

/** Best first, from one set or from those that the settings load. */
export async function searchKnowledge(
  owner: Owner<{ knowledge: string[] }>,
  query: string,
  { limit, set, signal }: { limit: number; set?: string | undefined; signal?: AbortSignal },
): Promise<Citation[]> {
  const { settings, environment } = owner;
  const names = set === undefined ? loadedSets(settings.knowledge) : [checkedName(set)];
  const embeddings = openEmbeddings(settings, environment, { mostToEmbed: MOST_TO_CATCH_UP, signal });
  const indexing = () => indexingFor(owner, signal);
  return withKnowledge(environment.places.home, names, (sets) =>
    sets.search(query, limit, { embeddings, signal, indexing }),
  );
}

/** Takes files or folders out of the index, and gives how many files that was. If one is unknown, none goes. */
export function removeKnowledge(owner: Owner, paths: string[], name = DEFAULT_STORE): number {
  const set = existingSet(owner, name);
  try {
    const roots = paths.map((path) => path && resolve(owner.environment.places.cwd, path));
    const unknown = roots.find((root) => !(root && set.holds(root)));
    if (unknown !== undefined) {
      throw new ErrandError('input', `"${unknown}" is not in the set "${name}". See "errand knowledge list".`);
    }
    return roots.reduce((count, root) => count + set.exclude(root), 0);
  } finally {
    set.store.close();
  }
}
