import type { Account } from '../rate-limiter.ts';
import type { Database } from './database.ts';

/** Turns are booked by the database's clock, so the machines' own need not agree. */
export const sharedAccount = (database: Database, batch: string): Account => ({
  async book(turn, gapMs) {
    const [booked] = await database.query<{ wait: number }>(
      `UPDATE errand.batches SET next_${turn} = greatest(next_${turn}, now()) + $2::float8 * interval '1 ms'
       WHERE id = $1 RETURNING extract(epoch FROM next_${turn} - now())::float8 * 1000 - $2 AS wait`,
      batch,
      gapMs,
    );
    return booked?.wait ?? 0;
  },
  async spend(cost) {
    await database.query('UPDATE errand.batches SET spent = spent + $2 WHERE id = $1', batch, cost);
  },
  async read() {
    const statement = 'SELECT spent, halted FROM errand.batches WHERE id = $1';
    const [state] = await database.query<{ spent: number; halted: boolean }>(statement, batch);
    return state ?? { spent: 0, halted: true };
  },
});
