import { existsSync, readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { ErrandError } from '../../core/errors.ts';
import type { Embeddings } from '../../retrieval/embeddings.ts';
import { DEFAULT_STORE, knowledgeFolder, knowledgePath } from '../../retrieval/store-paths.ts';
import { groupBy } from '../../util/group-by.ts';
import { didYouMean } from '../../util/nearest.ts';
import { type Indexing, KnowledgeSet } from './knowledge-set.ts';

const CANDIDATES_A_RESULT = 4;
/** Each further passage of one page counts for less, so that no page fills the list. */
const SAME_PAGE = 0.8;

export interface Citation {
  /** The file, and the page or row. */
  source: string;
  file: string;
  place: string | undefined;
  text: string;
  score: number;
  relevance: number;
}

export function setNames(home: string): string[] {
  const files = existsSync(knowledgeFolder(home)) ? readdirSync(knowledgeFolder(home)) : [];
  return files.flatMap((file) => /^(.+)\.db$/.exec(file)?.[1] ?? []).sort();
}

/** Undefined for the default set before anything is in it. Any other name must exist. */
export function openSet(home: string, name: string): KnowledgeSet | undefined {
  if (existsSync(knowledgePath(home, name))) return new KnowledgeSet(knowledgePath(home, name));
  if (name === DEFAULT_STORE) return undefined;
  const advice = `Make it with "errand knowledge add --set ${name} PATH".`;
  throw new ErrandError('input', `There is no knowledge set "${name}".${didYouMean(name, setNames(home))} ${advice}`);
}

/** A folder that is missing as a whole may be a drive that is not mounted. */
const isDeleted = (file: string): boolean => !existsSync(file) && existsSync(dirname(file));

interface Searching {
  embeddings: Embeddings;
  signal?: AbortSignal | undefined;
  /** For reading a file again that has changed. */
  indexing(): Promise<Indexing>;
}

/** Several knowledge sets, searched as one. */
export class Knowledge {
  private readonly sets: KnowledgeSet[];

  constructor(home: string, names: string[]) {
    this.sets = names.flatMap((name) => openSet(home, name) ?? []);
  }

  get isEmpty(): boolean {
    return this.sets.every(({ store }) => store.isEmpty);
  }

  /** Best first; between equals, the earlier set wins. A file that has changed is read again before it is cited. */
  async search(text: string, limit: number, { embeddings, signal, indexing }: Searching): Promise<Citation[]> {
    const found = new Map<string, Citation>();
    for (const set of this.sets.filter(({ store }) => !store.isEmpty)) {
      const look = async () =>
        set.store.search(await embeddings.query(set.store, text, signal), limit * CANDIDATES_A_RESULT);
      let hits = await look();
      // Once each, as a file may be one that is written all the time.
      for (const checked = new Set<string>(); ; hits = await look()) {
        const files = [...new Set(hits.map(({ owner }) => owner))].filter((file) => !checked.has(file));
        for (const file of files) checked.add(file);
        if (!(await set.refresh(files, indexing))) break;
      }
      for (const hit of hits.filter(({ owner }) => !isDeleted(owner))) {
        const { owner: file, data, score, relevance } = hit;
        const source = [file, data.place].filter(Boolean).join(', ');
        const key = `${source}\n${hit.text}`;
        if (!found.has(key)) found.set(key, { source, file, place: data.place, text: hit.text, score, relevance });
      }
    }
    return [...groupBy([...found.values()], ({ source }) => source).values()]
      .flatMap((ofOnePage) => ofOnePage.map((one, before) => ({ ...one, score: one.score * SAME_PAGE ** before })))
      .sort((a, b) => b.score - a.score)
      .slice(0, limit);
  }

  close(): void {
    for (const { store } of this.sets) store.close();
  }
}

/** Keeps the sets open for the length of `work`. */
export async function withKnowledge<Result>(home: string, names: string[], work: (sets: Knowledge) => Promise<Result>) {
  const sets = new Knowledge(home, names);
  try {
    return await work(sets);
  } finally {
    sets.close();
  }
}
