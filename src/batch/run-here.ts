import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { ErrandError } from '../core/errors.ts';
import type { Errand } from '../errand.ts';
import { type Account, budgetReached, type Limits, RateLimiter } from './rate-limiter.ts';
import type { Results } from './results/results.ts';
import type { RowLog } from './results/row-log.ts';
import { RowRunner } from './row-runner.ts';
import type { BatchRow, Work } from './work.ts';

export interface Batch {
  work: Work;
  limits: Limits;
  results: Results;
  /** Those that are left to do. */
  rows: BatchRow[];
  signal: AbortSignal;
}

function accountIn(rowLog: RowLog): Account {
  const next = { row: 0, call: 0 };
  return {
    async book(turn, gapMs) {
      const now = performance.now();
      const at = Math.max(next[turn], now);
      next[turn] = at + gapMs;
      return at - now;
    },
    spend: async (cost) => rowLog.add({ type: 'spent', cost }),
    read: async () => ({ spent: rowLog.spent }),
  };
}

/** Does the rows in this process. Gives the reason if the budget stopped it, and throws if the set-up did. */
export async function runHere(errand: Errand, batch: Batch, concurrency: number): Promise<string | undefined> {
  const { work, limits, results, rows } = batch;
  const { rowLog } = results;
  const halt = new AbortController();
  const signal = AbortSignal.any([batch.signal, halt.signal]);
  setMaxListeners(0, signal);
  const rateLimiter = new RateLimiter(limits, accountIn(rowLog));
  const runner = new RowRunner(errand, work);
  let isStopped = false;
  let ended = 0;

  async function doRow(row: BatchRow): Promise<void> {
    if (isStopped || !(await rateLimiter.grant('row', signal))) {
      isStopped = true;
      return;
    }
    const result = await runner.run(row.inputs, results.unfinished(row), {
      signal,
      hooks: { wrapModel: (model) => rateLimiter.wrap(model) },
      onEvent: (event) => event.type === 'started' && rowLog.add({ type: 'began', key: row.key, run: event.run }),
    });
    // A missing key or a full disk would fail every row alike.
    if (result.error === 'setup') throw new ErrandError('setup', result.answer);
    if (result.cause === 'interrupted') return;
    results.add(row, result);
    ended++;
  }

  await pLimit(concurrency).map(rows, (row) => doRow(row).catch((error) => halt.abort(error)));
  halt.signal.throwIfAborted();
  return ended < rows.length && !signal.aborted ? budgetReached(limits.budget) : undefined;
}
