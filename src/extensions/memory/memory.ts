import { existsSync } from 'node:fs';
import { ErrandError } from '../../core/errors.ts';
import { type Entry, type Hit, type Query, Store } from '../../retrieval/store.ts';
import { isNearDuplicate, wordsOf } from './near-duplicate.ts';

export const MAX_FACT_CHARACTERS = 1000;
const DUPLICATES_TRIED = 20;

/** For all but a fact, an entry's text is the task or the subgoal that it is about. */
export const MEMORY_KINDS = ['fact', 'example', 'lesson', 'subgoal'] as const;

export type MemoryKind = (typeof MEMORY_KINDS)[number];

export interface Details {
  /** `user`: typed by the user. `agent`: saved during a run. `run`: drawn from a run once it was over. */
  source: 'user' | 'agent' | 'run';
  /** The site or app that was open. All that is not the user's may have come from a page, and is not trusted. */
  site?: string | undefined;
  /** What a lesson or a subgoal's summary says. */
  advice?: string | undefined;
  success?: boolean | undefined;
  /** An example's calls, and where they began. */
  calls?: string[] | undefined;
  start?: string | undefined;
}

export const dayOf = (time: number | Date): string => new Date(time).toLocaleDateString('sv');

export type Memo = Entry<Details>;

export interface NewMemo extends Details {
  kind: MemoryKind;
  text: string;
  run?: string | undefined;
  expires?: number | undefined;
}

/** One store's facts and experience. Its file is opened on first use, and made only when there is something to keep. */
export class Memory {
  private readonly path: string;
  private opened: Store<Details> | undefined;

  constructor(path: string) {
    this.path = path;
  }

  /** Undefined while nothing has been kept. What has expired is gone from it. */
  get store(): Store<Details> | undefined {
    if (!this.opened && !existsSync(this.path)) return undefined;
    const store = this.open();
    const expired = store.where('expires <= ?', Date.now()).map(({ id }) => id);
    if (expired.length > 0) store.erase(expired);
    return store;
  }

  has(...kinds: MemoryKind[]): boolean {
    return kinds.some((kind) => this.store?.where('kind = ? LIMIT 1', kind).length);
  }

  /** Newest first. */
  list(): Memo[] {
    return this.store?.where('1 ORDER BY id DESC') ?? [];
  }

  get(id: number): Memo | undefined {
    return this.store?.where('id = ?', id)[0];
  }

  /** A near-duplicate gives way to the new entry, unless only the old one is the user's. `query` is the new text's. */
  save({ kind, text, run = '', expires, ...data }: NewMemo, query: Query = { text }): { id: number; merged: boolean } {
    if (kind === 'fact' && text.length > MAX_FACT_CHARACTERS) {
      const advice = 'Shorten it, or put it in a file and use "errand knowledge add".';
      throw new ErrandError('input', `A memory is limited to ${MAX_FACT_CHARACTERS} characters. ${advice}`);
    }
    const store = this.store ?? this.open();
    const isTwin = (old: Hit<Details>) =>
      (old.data.site === data.site || old.data.source === 'user' || data.source === 'user') &&
      old.data.start === data.start &&
      old.data.success === data.success &&
      isNearDuplicate(old.text, text, old.cosine);
    return store.database.write(() => {
      const twins = store.search(query, DUPLICATES_TRIED, kind).filter(isTwin);
      const users = data.source === 'user' ? undefined : twins.find((old) => old.data.source === 'user');
      if (users) return { id: users.id, merged: true };
      // Of two facts from one source, the fuller wording stays.
      const wordings = twins.filter((old) => kind === 'fact' && old.data.source === data.source).map((old) => old.text);
      const [fullest = text] = [text, ...wordings].sort((a, b) => wordsOf(b).length - wordsOf(a).length);
      for (const { id } of twins) store.remove('id', id);
      return { id: store.add({ kind, owner: run, text: fullest, data, expires }), merged: twins.length > 0 };
    });
  }

  forget(ids: number[]): void {
    if (ids.length > 0) this.store?.erase(ids);
  }

  /** Takes back what rests on a run having succeeded. */
  retract(run: string): void {
    const claims = this.store?.where('owner = ?', run).filter(({ data }) => data.success) ?? [];
    this.forget(claims.map(({ id }) => id));
  }

  close(): void {
    this.opened?.close();
    this.opened = undefined;
  }

  private open(): Store<Details> {
    this.opened ??= new Store(this.path);
    return this.opened;
  }
}
