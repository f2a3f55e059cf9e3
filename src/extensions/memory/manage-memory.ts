import { rmSync } from 'node:fs';
import { ErrandError } from '../../core/errors.ts';
import { memoryPath, sitesFolder } from '../../retrieval/store-paths.ts';
import { type Owner, openEmbeddings } from '../common/open-embeddings.ts';
import { type Memo, Memory } from './memory.ts';
import { Recollection } from './recollection.ts';

/** An entry as its user sees it. */
export type MemoView = ReturnType<typeof viewOf>;

const viewOf = ({ id, kind, text, owner, created, expires, data: { start: _, ...details } }: Memo) => ({
  id,
  kind,
  text,
  ...details,
  run: owner || undefined,
  date: new Date(created),
  expires: expires === undefined ? undefined : new Date(expires),
});

async function withMemory<Result>(owner: Owner, work: (recollection: Recollection) => Result, signal?: AbortSignal) {
  const { settings, environment } = owner;
  const path = memoryPath(environment.places.home, settings.memory);
  if (!path) throw new ErrandError('input', '--memory none keeps nothing. Leave it out, or name a store.');
  const memory = new Memory(path);
  try {
    return await work(new Recollection(memory, openEmbeddings(settings, environment, { signal })));
  } finally {
    memory.close();
  }
}

/** Newest first. */
export const listMemories = (owner: Owner): Promise<MemoView[]> =>
  withMemory(owner, ({ memory }) => memory.list().map(viewOf));

/** Best first. */
export async function searchMemories(owner: Owner, query: string, limit: number, signal?: AbortSignal) {
  const hits = await withMemory(owner, (recollection) => recollection.search(query, limit, undefined, signal), signal);
  return hits.map((hit) => ({ ...viewOf(hit), score: Number(hit.score.toFixed(4)) }));
}

/** Keeps a fact as the user's own. `expires` is in milliseconds since 1970. */
export async function addMemory(owner: Owner, given: string, expires?: number, signal?: AbortSignal) {
  if (!given.trim()) {
    throw new ErrandError('input', 'The memory is empty. Say what to keep, such as "I prefer aisle seats".');
  }
  const text = (await owner.openRedactor())(given);
  if (text !== given) owner.environment.reporter.notice('A secret in it was replaced by its name.');
  const memo = { kind: 'fact', text: text.trim(), source: 'user', expires } as const;
  return withMemory(owner, (recollection) => recollection.save(memo, signal), signal);
}

/** Resolves to how many were forgotten. If one id is unknown, none is. */
export const forgetMemories = (owner: Owner, ids: number[] | 'all'): Promise<number> =>
  withMemory(owner, ({ memory }) => {
    const doomed = ids === 'all' ? memory.list().map(({ id }) => id) : [...new Set(ids)];
    const unknown = ids === 'all' ? undefined : ids.find((id) => !memory.get(id));
    if (unknown !== undefined) {
      throw new ErrandError('input', `There is no memory ${unknown}. See "errand memory list".`);
    }
    memory.forget(doomed);
    const sites = ids === 'all' && sitesFolder(owner.environment.places.home, owner.settings.memory);
    if (sites) rmSync(sites, { recursive: true, force: true });
    return doomed.length;
  });
