import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import type { RunEvent, RunResult } from '../../core/events.ts';
import { journalRows, runOfJournal } from '../../runs/journal.ts';
import type { Unfinished } from '../row-runner.ts';
import type { Values } from '../rows/table.ts';
import type { Database } from './database.ts';
import type { Ticket } from './queue.ts';

const OWNED = 'batch = $1 AND key = $2 AND owner = $3';

/** One attempt's hold on a row. A later claim takes the row over, and from then on this one can write nothing. */
export class Claim {
  private readonly database: Database;
  private readonly id: [batch: string, key: string, owner: string];
  private readonly losing = new AbortController();
  private rowOf = journalRows();
  private unsent = '';
  private parts = 0;
  private readonly inTurn = pLimit(1);
  /** Aborts once the row is known to be another's, or the database is given up. */
  readonly lost = this.losing.signal;

  constructor(database: Database, { batch, key }: Ticket) {
    this.database = database;
    this.id = [batch, key, randomUUID()];
  }

  /** Nothing if the row has its result, or is gone. A halt waits for this, so it misses no row that is about to begin. */
  async take() {
    const [row] = await this.database.query<{ inputs: string; attempts: number; digest: string; halted: boolean }>(
      `UPDATE errand.rows SET owner = $3, attempts = attempts + (owner IS DISTINCT FROM $3)::int
       FROM (SELECT digest, halted FROM errand.batches WHERE id = $1 FOR SHARE) AS own
       WHERE batch = $1 AND key = $2 AND result IS NULL RETURNING inputs, attempts, digest, halted`,
      ...this.id,
    );
    return row && { ...row, inputs: JSON.parse(row.inputs) as Values };
  }

  /** What earlier attempts did. It is read after `take`, so none of them can add to it. */
  async unfinished(): Promise<Unfinished | undefined> {
    const parts = await this.database.query<{ lines: string }>(
      'SELECT lines FROM errand.journals WHERE batch = $1 AND key = $2 ORDER BY part',
      ...this.id.slice(0, 2),
    );
    this.parts = parts.length;
    const journal = parts.map(({ lines }) => lines).join('');
    const run = runOfJournal(journal);
    return run ? { run, journal } : undefined;
  }

  record(event: RunEvent): void {
    this.unsent += `${JSON.stringify(this.rowOf(event))}\n`;
  }

  /** Resolves once all that was recorded is stored, or `lost` has aborted. */
  flush(): Promise<void> {
    return this.inTurn(() => this.send()).catch((error) => this.losing.abort(error));
  }

  /** Drops the row's journal, so that the next attempt starts anew. */
  async forget(): Promise<void> {
    await this.flush();
    const own = `SELECT batch, key FROM errand.rows WHERE ${OWNED} FOR SHARE`;
    await this.database.query(`DELETE FROM errand.journals WHERE (batch, key) IN (${own})`, ...this.id);
    this.rowOf = journalRows();
  }

  /** False if the row is another's by now. */
  async finish(result: RunResult): Promise<boolean> {
    await this.flush();
    return !this.lost.aborted && this.update('result = $4', JSON.stringify(result));
  }

  /** Leaves the row for later. That does not count as an attempt. */
  async release(): Promise<void> {
    await this.flush();
    await this.update('owner = NULL, attempts = attempts - 1');
  }

  private async update(change: string, ...values: unknown[]): Promise<boolean> {
    const statement = `UPDATE errand.rows SET ${change} WHERE ${OWNED} RETURNING 1`;
    return (await this.database.query(statement, ...this.id, ...values)).length > 0;
  }

  private async send(): Promise<void> {
    const lines = this.unsent;
    if (!lines || this.lost.aborted) return;
    this.unsent = '';
    const owned = await this.database.query(
      `WITH own AS (SELECT batch, key FROM errand.rows WHERE ${OWNED} FOR SHARE),
       added AS (INSERT INTO errand.journals SELECT batch, key, $4, $5 FROM own ON CONFLICT DO NOTHING)
       SELECT 1 FROM own`,
      ...this.id,
      this.parts++,
      lines,
    );
    if (owned.length === 0) this.losing.abort();
  }
}
