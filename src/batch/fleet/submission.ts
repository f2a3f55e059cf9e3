import type { RunResult } from '../../core/events.ts';
import { digest } from '../../util/digest.ts';
import type { Results } from '../results/results.ts';
import type { BatchRow } from '../work.ts';
import type { Database } from './database.ts';
import type { Payload } from './payload.ts';

const AT_ONCE = 1000;

export const inPortions = <Item>(items: Item[]): Item[][] =>
  Array.from({ length: Math.ceil(items.length / AT_ONCE) }, (_, at) => items.slice(at * AT_ONCE, (at + 1) * AT_ONCE));

const JOURNAL = `(SELECT string_agg(lines, '' ORDER BY part) FROM errand.journals j
  WHERE j.batch = r.batch AND j.key = r.key) AS journal`;

export interface Returned {
  key: string;
  result: RunResult | undefined;
  journal: string | null;
}

/** A batch in the database, as the one who submits it sees it. */
export class Submission {
  private readonly database: Database;
  private readonly id: string;

  constructor(database: Database, id: string) {
    this.database = database;
    this.id = id;
  }

  /** Rows that are there from an earlier start stay as they are. One that began elsewhere brings its journal. */
  async store(payload: Payload, rows: BatchRow[], results: Results): Promise<void> {
    await this.query(
      `INSERT INTO errand.batches AS b (id, digest, parcel, spent) VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE
       SET digest = $2, parcel = $3, spent = greatest(b.spent, $4), halted = false, fault = NULL,
         next_row = NULL, next_call = NULL`,
      digest([this.id, payload]),
      JSON.stringify(payload),
      results.rowLog.spent,
    );
    await this.query(
      'DELETE FROM errand.rows WHERE batch = $1 AND key <> ALL($2)',
      rows.map(({ key }) => key),
    );
    for (const portion of inPortions(rows)) {
      await this.query(
        `WITH given AS (SELECT * FROM unnest($2::text[], $3::text[], $4::text[]) AS given(key, inputs, journal)),
         added AS (INSERT INTO errand.rows (batch, key, inputs) SELECT $1, key, inputs FROM given
           ON CONFLICT DO NOTHING RETURNING key)
         INSERT INTO errand.journals SELECT $1, key, 0, journal || E'\\n' FROM given JOIN added USING (key)
         WHERE journal IS NOT NULL`,
        portion.map(({ key }) => key),
        portion.map(({ inputs }) => JSON.stringify(inputs)),
        portion.map((row) => results.unfinished(row)?.journal.trimEnd().replaceAll('\0', '')),
      );
    }
  }

  async state() {
    const [state] = await this.query<{ spent: number; fault: string | null }>(
      'SELECT spent, fault FROM errand.batches WHERE id = $1',
    );
    return state;
  }

  /** Some rows that have a result; or, with `begun`, some that have a journal. */
  async returned(which: 'finished' | 'begun'): Promise<Returned[]> {
    const condition =
      which === 'finished' ? 'result IS NOT NULL' : 'key IN (SELECT key FROM errand.journals WHERE batch = $1)';
    const rows = await this.query<{ key: string; result: string | null; journal: string | null }>(
      `SELECT key, result, ${JOURNAL} FROM errand.rows r WHERE batch = $1 AND ${condition} LIMIT 100`,
    );
    return rows.map((row) => ({ ...row, result: row.result ? JSON.parse(row.result) : undefined }));
  }

  async forget(keys: string[]): Promise<void> {
    if (keys.length > 0) await this.query('DELETE FROM errand.rows WHERE batch = $1 AND key = ANY($2)', keys);
  }

  /** No more rows begin. */
  async halt(): Promise<void> {
    await this.query('UPDATE errand.batches SET halted = true WHERE id = $1');
  }

  /** Whether a worker has a row, or has left a result. */
  async isHeld(): Promise<boolean> {
    return (await this.query('SELECT 1 FROM errand.rows WHERE batch = $1 AND owner IS NOT NULL LIMIT 1')).length > 0;
  }

  async remove(): Promise<void> {
    await this.query('DELETE FROM errand.batches WHERE id = $1');
  }

  private query<Row extends object>(statement: string, ...values: unknown[]): Promise<Row[]> {
    return this.database.query<Row>(statement, this.id, ...values);
  }
}
