import type { Embedder } from '../core/embedder.ts';
import { ErrandError } from '../core/errors.ts';
import type { Reporter } from '../core/reporter.ts';
import { plural } from '../util/text.ts';
import type { Query, Store } from './store.ts';
import type { Embedding } from './vector-index.ts';

const BATCH = 32;
const MAX_QUERY_CHARACTERS = 2000;
const WORDS_ONLY = 'Searching by full text alone.';

interface EmbeddingsSetup {
  /** Resolves to undefined if there is to be none. An `ErrandError` says why there can be none. */
  embedder(): Promise<Embedder | undefined>;
  reporter: Reporter;
  /** A store with more entries than this left to embed is searched by its words. */
  mostToEmbed?: number;
}

/** Gives stores and queries their vectors. Once the embedder has failed, full text serves alone, and it says so. */
export class Embeddings {
  private readonly setup: EmbeddingsSetup;
  private readonly embeddings = new Map<string, Embedding>();
  private embedder: Promise<Embedder | undefined> | undefined;

  constructor(setup: EmbeddingsSetup) {
    this.setup = setup;
  }

  /** One for each text, or none at all. */
  async embed(texts: string[], signal?: AbortSignal): Promise<Embedding[]> {
    try {
      this.embedder ??= this.setup.embedder();
      const embedder = await this.embedder;
      return embedder ? (await embedder.embed(texts, signal)).map((vector) => ({ model: embedder.name, vector })) : [];
    } catch (error) {
      if (signal?.aborted || !(error instanceof ErrandError) || error.kind === 'input') throw error;
      this.embedder = Promise.resolve(undefined);
      this.setup.reporter.notice(`${WORDS_ONLY} ${error.message}`);
      return [];
    }
  }

  /** A query for this store, whose vectors are brought up to date first. */
  async query(store: Store<unknown>, whole: string, signal?: AbortSignal): Promise<Query> {
    const text = whole.slice(0, MAX_QUERY_CHARACTERS);
    const embedding = this.embeddings.get(text) ?? (await this.embed([text], signal))[0];
    if (!embedding) return { text };
    this.embeddings.set(text, embedding);
    return (await this.catchUp(store, embedding, signal)) ? { text, embedding } : { text };
  }

  /** Embeds whatever a store has no vector for. */
  async index(store: Store<unknown>, signal?: AbortSignal): Promise<void> {
    if (!store.isEmpty) await this.query(store, 'a', signal);
  }

  /** Each batch is kept as it is made, so work that is cut short goes on from there. */
  private async catchUp(store: Store<unknown>, like: Embedding, signal?: AbortSignal): Promise<boolean> {
    const { reporter, mostToEmbed = Number.POSITIVE_INFINITY } = this.setup;
    const total = store.vectors.missing(like);
    if (total === 0) return true;
    if (total > mostToEmbed || store.database.isHeld) {
      const advice = '"errand knowledge add" embeds documents, and "errand memory search" memories.';
      reporter.notice(`${WORDS_ONLY} There is no vector yet for ${plural(total, 'text')}. ${advice}`);
      return false;
    }
    if (store.vectors.adopt(like)) reporter.notice('The embedding model has changed, so the texts are indexed again.');
    const show = (done: number) => total > BATCH && reporter.progress('Embedding', done, total);
    for (let done = 0; ; done += BATCH) {
      const batch = store.unembedded(BATCH);
      show(batch.length > 0 ? Math.min(done, total - 1) : total);
      if (batch.length === 0) return true;
      const texts = batch.map(({ text }) => text);
      const made = await this.embed(texts, signal);
      if (made.length === 0 || store.database.isHeld) return false;
      if (!store.vectors.put(made.map((embedding, index) => ({ ...embedding, id: batch[index]?.id ?? 0 })))) {
        reporter.notice(`${WORDS_ONLY} Another embedding model has taken over this index meanwhile.`);
        return false;
      }
    }
  }
}
