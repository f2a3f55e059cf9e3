import { isDeepStrictEqual } from 'node:util';
import { checkSetup } from '../../batch/check-setup.ts';
import { Results } from '../../batch/results/results.ts';
import { rowsAtOnce } from '../../batch/rows-at-once.ts';
import { runHere } from '../../batch/run-here.ts';
import type { BatchRow, Sheet } from '../../batch/work.ts';
import { SILENT } from '../../core/reporter.ts';
import { Refusal, refusalOf } from '../refusal.ts';
import { checkOptions } from '../run-settings.ts';
import type { Services } from '../services.ts';
import { type Plan, readBatch, resultsPath, revisionOf, type StoredBatch, saveBatch, sheetOf } from './batch-store.ts';
import { rowStarter, workOf } from './batch-work.ts';

export interface Start {
  plan: Plan;
  revision: string;
  rows: 'one' | 'left' | 'failed' | 'anew' | number[];
}

export interface BatchAtWork {
  sheet: Sheet;
  results: Results;
  stopper: AbortController;
  over: Promise<void>;
}

/** Those of the rows that are left which a start asks for. */
function chosenRows({ rows }: Start, results: Results, sheet: Sheet): BatchRow[] {
  const failed = new Set(sheet.rows.filter(({ key }) => results.rowLog.outcomes.has(key)));
  const left = results.begin();
  if (rows === 'one') return left.slice(0, 1);
  if (rows === 'failed') return left.filter((row) => failed.has(row));
  return Array.isArray(rows) ? left.filter(({ number }) => rows.includes(number)) : left;
}

/** The batch that a server runs, one at a time. What it has done is on disk, so it can go on after a restart. */
export class Batches {
  private current: (Partial<BatchAtWork> & { id: string }) | undefined;

  atWork(id: string): BatchAtWork | undefined {
    return this.current?.id === id && this.current.over ? (this.current as BatchAtWork) : undefined;
  }

  isBusyWith(id: string): boolean {
    return this.current?.id === id;
  }

  async start(services: Services, id: string, start: Start): Promise<void> {
    if (this.current) {
      throw new Refusal(409, `${this.current.id === id ? 'This' : 'Another'} batch is under way. Stop it, or wait.`);
    }
    const batch = readBatch(services.home, id);
    if (revisionOf(batch) !== start.revision) {
      throw new Refusal(409, 'This batch has been started with another set-up since it was opened here.');
    }
    this.current = { id };
    try {
      this.current = { id, ...(await this.begin(services, batch, start)) };
    } catch (error) {
      this.current = undefined;
      throw error;
    }
  }

  async stop(id: string): Promise<void> {
    const work = this.atWork(id);
    work?.stopper.abort();
    await work?.over;
  }

  async close(): Promise<void> {
    if (this.current) await this.stop(this.current.id);
  }

  private async begin(services: Services, batch: StoredBatch, start: Start): Promise<BatchAtWork> {
    const { home, resources } = services;
    const { plan, rows: wanted } = start;
    const { work, options } = workOf(services, plan);
    const setup = resources.configure(options);
    const sheet = await sheetOf(home, batch, plan, work);
    await checkOptions(services, options, work.script === undefined ? undefined : { heal: work.heal });
    await checkSetup(resources, setup, work);
    const concurrency = rowsAtOnce(plan.concurrency, { ...setup.settings, surface: work.surface }, Boolean(work.task));
    // A row that failed under another script or set-up has not been tried under this one.
    const isChanged = !isDeepStrictEqual(JSON.parse(JSON.stringify([plan, work])), [batch.plan, batch.work]);
    const results = await Results.open(work, sheet, {
      out: resultsPath(home, batch.id),
      home,
      fresh: wanted === 'anew',
      retry: wanted === 'failed' || isChanged,
      resend: Array.isArray(wanted) ? wanted : undefined,
      onResult() {},
      reporter: SILENT,
    });
    const stopper = new AbortController();
    const stored = { ...batch, plan, work, done: undefined, error: undefined };
    const doRows = async () => {
      saveBatch(home, stored);
      const rows = chosenRows(start, results, sheet);
      const all = { work, limits: { budget: plan.budget }, results, rows, signal: stopper.signal };
      const stoppedBy = await runHere(rowStarter(services, options), all, concurrency, { home, as: setup.settings.as });
      // A row that was stopped by itself leaves rows undone too.
      return plan.budget !== undefined && results.rowLog.spent >= plan.budget ? stoppedBy : undefined;
    };
    const over = doRows()
      .finally(() => results.close())
      .catch((error) => (stopper.signal.aborted ? undefined : refusalOf(error).message))
      .then((error) => {
        this.current = undefined;
        const done = sheet.rows.filter(({ key }) => results.rowLog.outcomes.get(key)?.status === 'done').length;
        saveBatch(home, { ...stored, done, error });
      })
      .catch((error) => resources.environment.reporter.notice(refusalOf(error).message));
    return { sheet, results, stopper, over };
  }
}
