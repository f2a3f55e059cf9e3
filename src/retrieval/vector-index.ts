import type { Database } from './database.ts';
import { shortlist, signsOf } from './sign-scan.ts';

/** Up to this many entries, every vector is compared exactly. */
const SHORTLIST = 500;

/** A vector, and the model that made it. */
export interface Embedding {
  model: string;
  vector: Float32Array;
}

/** The same name with another width is another model. */
const spaceOf = ({ model, vector }: Embedding): string => `${model}/${vector.length}`;

const bytesOf = (vector: Float32Array): Buffer => Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);

/** The entries' vectors, all from one model. A scan of their signs makes a shortlist, which libSQL ranks exactly. */
export class VectorIndex {
  private readonly database: Database;
  private scanned: { key: string; ids: number[]; signs: Buffer } | undefined;

  constructor(database: Database) {
    this.database = database;
  }

  fits(embedding: Embedding): boolean {
    return this.database.all<{ model: string }>('SELECT model FROM embedder')[0]?.model === spaceOf(embedding);
  }

  /** How many entries have no vector that can be compared with this one. */
  missing(like: Embedding): number {
    const table = this.fits(like) ? 'unembedded' : 'entries';
    return this.database.all<{ count: number }>(`SELECT count(*) AS count FROM ${table}`)[0]?.count ?? 0;
  }

  /** Drops the vectors of any other model. Returns whether there were some. */
  adopt(like: Embedding): boolean {
    const { database } = this;
    return database.write(() => {
      if (this.fits(like)) return false;
      const hadOthers = database.all('SELECT 1 FROM signs LIMIT 1').length > 0;
      database.run('DELETE FROM vectors');
      database.run('DELETE FROM signs');
      database.run('INSERT OR IGNORE INTO unembedded SELECT id FROM entries');
      database.run('INSERT OR REPLACE INTO embedder VALUES (1, ?)', spaceOf(like));
      return hadOthers;
    });
  }

  /** Stores nothing, and returns false, if another process has changed the model meanwhile. */
  put(items: (Embedding & { id: number })[]): boolean {
    const { database } = this;
    return database.write(() => {
      if (!items.every((item) => this.fits(item))) return false;
      for (const { id, vector } of items) {
        if (database.all('SELECT 1 FROM unembedded WHERE id = ?', id).length === 0) continue;
        database.run('INSERT INTO vectors VALUES (?, ?)', id, bytesOf(vector));
        database.run('INSERT INTO signs VALUES (?, ?)', id, signsOf(vector));
        database.run('DELETE FROM unembedded WHERE id = ?', id);
      }
      return true;
    });
  }

  /** The cosines of the entries nearest to a query, and of those in `also`, by id. */
  cosines(query: Embedding, kind: string | undefined, also: number[]): Map<number, number> {
    if (!this.fits(query)) return new Map();
    const { ids, signs } = this.signs(kind);
    const near = shortlist(signs, query.vector, SHORTLIST).map((row) => ids[row]);
    const [row] = this.database.all<{ pairs: string }>(
      `SELECT json_group_array(json_array(id, coalesce(1 - vector_distance_cos(vector, ?), 0))) AS pairs
       FROM vectors WHERE id IN (SELECT value FROM json_each(?))`,
      bytesOf(query.vector),
      JSON.stringify([...near, ...also]),
    );
    return new Map(JSON.parse(row?.pairs ?? '[]'));
  }

  /** Read as one row, since crossing from libSQL to JavaScript costs more for each row than the scan does. */
  private signs(kind: string | undefined) {
    const key = `${this.database.revision}/${kind}`;
    if (this.scanned?.key === key) return this.scanned;
    const [row] = this.database.all<{ ids: string; bits: ArrayBuffer | null }>(
      `SELECT json_group_array(id) AS ids, CAST(group_concat(bits, '') AS BLOB) AS bits
       FROM signs ${kind ? 'JOIN entries USING (id) WHERE kind = ?' : ''}`,
      ...(kind ? [kind] : []),
    );
    this.scanned = { key, ids: JSON.parse(row?.ids ?? '[]'), signs: Buffer.from(row?.bits ?? new ArrayBuffer(0)) };
    return this.scanned;
  }
}
