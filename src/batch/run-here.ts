import { setMaxListeners } from 'node:events';
import { ErrandError } from '../core/errors.ts';
import { type Account, budgetReached, type Limits, RateLimiter } from './rate-limiter.ts';
import type { Results } from './results/results.ts';
import type { RowLog } from './results/row-log.ts';
import { RowRunner } from './row-runner.ts';
import type { RowStarter, SignInSource } from './shared-sign-in.ts';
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
export async function runHere(
  errand: RowStarter,
  batch: Batch,
  concurrency: number,
  signIn: SignInSource,
): Promise<string | undefined> {
  const { work, limits, results, rows } = batch;
  const halt = new AbortController();
  const signal = AbortSignal.any([batch.signal, halt.signal]);
  setMaxListeners(0, signal);
  const rateLimiter = new RateLimiter(limits, accountIn(results.rowLog));
  const runner = new RowRunner(errand, work, signIn);
  const waiting = rows.values();
  let isStopped = false;
  let fault: string | undefined;
  let ended = 0;

  async function doRow(row: BatchRow): Promise<void> {
    const result = await runner.run(row.inputs, results.unfinished(row), {
      signal,
      hooks: { wrapModel: (model) => rateLimiter.wrap(model) },
      onEvent: (event) => event.type === 'started' && results.began(row, event.run),
      forget: () => results.began(row, undefined),
    });
    // A missing key, a full disk or a spent sign-in would fail every row alike. Those under way are left to end.
    if (result.error === 'setup') fault ??= result.answer;
    if (result.error === 'setup' || result.cause === 'interrupted') return;
    results.add(row, result);
    ended++;
  }

  async function takeRows(): Promise<void> {
    for (const row of waiting) {
      isStopped ||= fault !== undefined || !(await rateLimiter.grant('row', signal));
      if (isStopped || fault !== undefined) return;
      await doRow(row);
    }
  }

  await Promise.all(Array.from({ length: concurrency }, () => takeRows().catch((error) => halt.abort(error))));
  halt.signal.throwIfAborted();
  if (fault !== undefined) throw new ErrandError('setup', fault);
  return ended < rows.length && !signal.aborted ? budgetReached(limits.budget) : undefined;
}
