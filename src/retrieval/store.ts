import { Database } from './database.ts';
import { matchWords } from './match-words.ts';
import { type Embedding, VectorIndex } from './vector-index.ts';
import { spaced, wordRelevance } from './words.ts';

/** The share of a score that comes from embeddings; the rest comes from words. */
const VECTOR_WEIGHT = 0.75;
/** An entry further away than this, with no word in common, is not a match at all. */
const LEAST_COSINE = 0.2;

const LEAST_PROSE = 120;
const BETWEEN_PAUSES = 200;

export interface Draft<Data> {
  kind: string;
  /** What it came from and goes with: a file or a run. */
  owner: string;
  /** Searched together with the text. */
  title?: string;
  text: string;
  data: Data;
  /** In milliseconds since 1970. */
  expires?: number | undefined;
}

export type Entry<Data> = Draft<Data> & { id: number; created: number };

export interface Query {
  /** Empty for a search by embeddings alone. */
  text: string;
  embedding?: Embedding | undefined;
}

export type Hit<Data> = Entry<Data> & {
  /** From 0 to 1. It orders the hits of one query. */
  score: number;
  /** From 0 to 1. It can be held against a floor, whatever else was found. */
  relevance: number;
  cosine: number;
};

type Row = Omit<Entry<string>, 'expires'> & { expires: number | null };

/** Where a link leads says little about what the text means. */
const searchable = (text: string): string => text.replace(/\]\([^()\s]*\)/g, ']');

/** Code is left to the search by words, where there is prose to say what it does. */
function meaningful(text: string): string {
  const prose = text.replace(/^\s*```[^`\n]*\n[\s\S]*?(^\s*```\s*$|(?![\s\S]))/gm, '');
  return searchable(prose.length >= LEAST_PROSE ? prose : text);
}

const storable = (text: string): string => text.replaceAll('\0', ' ');

/** Texts that can be found by their words and by their embeddings together. */
export class Store<Data> {
  readonly database: Database;
  readonly vectors: VectorIndex;

  constructor(path: string) {
    this.database = new Database(path);
    this.vectors = new VectorIndex(this.database);
  }

  get isEmpty(): boolean {
    return this.database.all('SELECT 1 FROM entries LIMIT 1').length === 0;
  }

  /** It can be found by its words at once, and by its vector once it has been embedded. */
  add({ kind, owner, title = '', text, data, expires }: Draft<Data>): number {
    const { database } = this;
    return database.write(() => {
      const id = database.run(
        'INSERT INTO entries (kind, owner, title, text, data, created, expires) VALUES (?, ?, ?, ?, ?, ?, ?)',
        ...[kind, owner, storable(title), storable(text), JSON.stringify(data), Date.now(), expires ?? null],
      );
      const words = [title, text].map((part) => spaced(searchable(storable(part))));
      database.run('INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)', id, ...words);
      database.run('INSERT INTO unembedded VALUES (?)', id);
      return id;
    });
  }

  /** `condition` is SQL, and never holds outside text: that goes in `values`. */
  where(condition: string, ...values: (string | number)[]): Entry<Data>[] {
    const rows = this.database.all<Row>(`SELECT * FROM entries WHERE ${condition}`, ...values);
    return rows.map((row) => ({ ...row, data: JSON.parse(row.data), expires: row.expires ?? undefined }));
  }

  /**
   * Puts `drafts` in the place of an owner's entries. One whose text is the same stays, and so keeps its vector.
   * Call it inside `writeSlowly`. It waits for `pause` now and then, which is told how many drafts are done.
   */
  async replace(owner: string, drafts: Iterable<Omit<Draft<Data>, 'owner'>>, pause: (done: number) => Promise<void>) {
    const keyOf = ({ title = '', text }: Pick<Draft<Data>, 'title' | 'text'>) => `${title}\n${text}`;
    const old = new Map<string, number[]>();
    for (let after: number | undefined = 0; after !== undefined; await pause(0)) {
      const page: Entry<Data>[] = this.where('owner = ? AND id > ? ORDER BY id LIMIT ?', owner, after, BETWEEN_PAUSES);
      for (const entry of page) if (!old.get(keyOf(entry))?.push(entry.id)) old.set(keyOf(entry), [entry.id]);
      after = page.at(-1)?.id;
    }
    let done = 0;
    for (const draft of drafts) {
      const same = old.get(keyOf(draft))?.pop();
      if (same) this.database.run('UPDATE entries SET data = ? WHERE id = ?', JSON.stringify(draft.data), same);
      else this.add({ ...draft, owner });
      if (++done % BETWEEN_PAUSES === 0) await pause(done);
    }
    for (const [index, id] of [...old.values()].flat().entries()) {
      this.remove('id', id);
      if (index % BETWEEN_PAUSES === 0) await pause(done);
    }
  }

  remove(column: 'id' | 'owner', value: number | string): void {
    this.database.run(`DELETE FROM entries WHERE ${column} = ?`, value);
  }

  /** Also rewrites the full-text index, which would keep the words of removed entries for a while. */
  erase(ids: number[]): void {
    this.database.write(() => {
      for (const id of ids) this.remove('id', id);
      this.database.run("INSERT INTO words (words) VALUES ('optimize')");
    });
  }

  /** Some entries that have no vector yet, each as the text to embed. */
  unembedded(count: number): { id: number; text: string }[] {
    const entries = this.where('id IN (SELECT id FROM unembedded LIMIT ?)', count);
    return entries.map(({ id, title, text }) => ({ id, text: `${title}\n${meaningful(text)}`.trim() }));
  }

  /** Best first. */
  search(query: Query, limit: number, kind?: string): Hit<Data>[] {
    return this.database.read(() => {
      const matches = matchWords(this.database, query.text, kind);
      const cosines = query.embedding ? this.vectors.cosines(query.embedding, kind, [...matches.keys()]) : undefined;
      const weight = cosines?.size ? VECTOR_WEIGHT : 0;
      const byWords = (id: number) => {
        const { rank = 0, coverage = 0 } = matches.get(id) ?? {};
        // Where embeddings can decide, a word or two in common is mostly chance.
        return rank * coverage ** (weight ? 2 : 0.25);
      };
      const cosineOf = (id: number) => Math.max(0, cosines?.get(id) ?? 0);
      const best = [...new Set([...matches.keys(), ...(cosines?.keys() ?? [])])]
        .filter((id) => matches.has(id) || cosineOf(id) >= LEAST_COSINE)
        .map((id) => ({ id, cosine: cosineOf(id), score: weight * cosineOf(id) + (1 - weight) * byWords(id) }))
        .sort((a, b) => b.score - a.score)
        .slice(0, limit);
      return best.flatMap(({ id, cosine, score }) =>
        this.where('id = ?', id).map((entry) => {
          const relevance = Math.max(cosine, wordRelevance(query.text, `${entry.title} ${entry.text}`));
          return { ...entry, score, cosine, relevance };
        }),
      );
    });
  }

  close(): void {
    this.database.close();
  }
}
