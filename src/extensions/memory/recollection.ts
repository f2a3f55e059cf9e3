import type { Embeddings } from '../../retrieval/embeddings.ts';
import type { Hit } from '../../retrieval/store.ts';
import type { Details, Memory, MemoryKind, NewMemo } from './memory.ts';

/** A memory store together with the means to search it by meaning. */
export class Recollection {
  readonly memory: Memory;
  readonly embeddings: Embeddings;

  constructor(memory: Memory, embeddings: Embeddings) {
    this.memory = memory;
    this.embeddings = embeddings;
  }

  /** Best first. With nothing of the kind to find, no embedder is loaded. */
  async search(text: string, limit: number, kind?: MemoryKind, signal?: AbortSignal): Promise<Hit<Details>[]> {
    const { store } = this.memory;
    if (!store || (kind ? !this.memory.has(kind) : store.isEmpty)) return [];
    return store.search(await this.embeddings.query(store, text, signal), limit, kind);
  }

  async save(memo: NewMemo, signal?: AbortSignal): Promise<{ id: number; merged: boolean }> {
    const store = this.memory.has(memo.kind) ? this.memory.store : undefined;
    return this.memory.save(memo, store && (await this.embeddings.query(store, memo.text, signal)));
  }
}
