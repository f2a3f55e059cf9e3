import { setMaxListeners } from 'node:events';
import { ErrandError } from '../core/errors.ts';
import type { Errand } from '../errand.ts';
import { type Account, Allowance, budgetReached, type Limits } from './allowance.ts';
import type { Ledger } from './results/ledger.ts';
import type { Results } from './results/results.ts';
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

function accountIn(ledger: Ledger): Account {
  const next = { row: 0, call: 0 };
  return {
    async book(turn, gapMs) {
      const now = performance.now();
      const at = Math.max(next[turn], now);
      next[turn] = at + gapMs;
      return at - now;
    },
    spend: async (cost) => ledger.add({ type: 'spent', cost }),
    read: async () => ({ spent: ledger.spent }),
  };
}

/** Does the rows in this process. Gives the reason if the budget stopped it, and throws if the set-up did. */
export async function runHere(errand: Errand, batch: Batch, concurrency: number): Promise<string | undefined> {
  const { work, limits, results, rows } = batch;
  const { ledger } = results;
  const halt = new AbortController();
  const signal = AbortSignal.any([batch.signal, halt.signal]);
  setMaxListeners(0, signal);
  const allowance = new Allowance(limits, accountIn(ledger));
  const runner = new RowRunner(errand, work);
  const waiting = rows.toReversed();
  let ended = 0;

  async function doRow(row: BatchRow): Promise<void> {
    const result = await runner.run(row.inputs, results.unfinished(row), {
      signal,
      hooks: { wrapModel: (model) => allowance.wrap(model) },
      onEvent: (event) => event.type === 'started' && ledger.add({ type: 'began', key: row.key, run: event.run }),
    });
    // A missing key or a full disk would fail every row alike.
    if (result.error === 'setup') throw new ErrandError('setup', result.answer);
    if (result.cause === 'interrupted') return;
    results.add(row, result);
    ended++;
  }

  async function lane(): Promise<void> {
    for (let row = waiting.pop(); row && (await allowance.grant('row', signal)); row = waiting.pop()) await doRow(row);
  }

  await Promise.all(Array.from({ length: concurrency }, () => lane().catch((error) => halt.abort(error))));
  halt.signal.throwIfAborted();
  return ended < rows.length && !signal.aborted ? budgetReached(limits.budget) : undefined;
}
