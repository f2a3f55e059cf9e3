import type { Meaning } from '../../memory/meaning.ts';
import type { Details, Memory, MemoryKind, NewMemo } from '../../memory/memory.ts';
import type { Hit } from '../../memory/store/store.ts';

/** A memory store together with the means to search it by meaning. */
export class Recollection {
  readonly memory: Memory;
  readonly meaning: Meaning;

  constructor(memory: Memory, meaning: Meaning) {
    this.memory = memory;
    this.meaning = meaning;
  }

  /** Best first. With nothing of the kind to find, no embedder is loaded. */
  async search(text: string, limit: number, kind?: MemoryKind, signal?: AbortSignal): Promise<Hit<Details>[]> {
    const { store } = this.memory;
    if (!store || (kind ? !this.memory.has(kind) : store.isEmpty)) return [];
    return store.search(await this.meaning.query(store, text, signal), limit, kind);
  }

  async save(memo: NewMemo, signal?: AbortSignal): Promise<{ id: number; merged: boolean }> {
    const store = this.memory.has(memo.kind) ? this.memory.store : undefined;
    return this.memory.save(memo, store && (await this.meaning.query(store, memo.text, signal)));
  }
}
