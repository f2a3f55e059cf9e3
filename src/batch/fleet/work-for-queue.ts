import { once, setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, WaitingError } from 'bullmq';
import { errorText } from '../../core/errors.ts';
import type { Reporter } from '../../core/reporter.ts';
import { plural } from '../../util/text.ts';
import { Database } from './database.ts';
import { openWorker, type Serving, type Ticket } from './queue.ts';
import { RowServer, type WorkerSetup } from './row-server.ts';

const PAUSE_AFTER_FAULT_MS = 2000;

interface WorkerOptions extends Serving, WorkerSetup {
  queue: string;
  /** For how many seconds rows under way may go on once `signal` aborts. */
  drain: number;
  signal: AbortSignal;
  reporter: Reporter;
}

/** Does rows from the queue until the signal aborts. Rows that outlast the drain are handed back, to be resumed. */
export async function workForQueue(shift: WorkerOptions): Promise<void> {
  const { signal, reporter } = shift;
  const interrupt = new AbortController();
  setMaxListeners(0, signal, interrupt.signal);
  const database = await Database.open(shift.queue, reporter);
  const server = new RowServer(database, shift);
  const underWay = new Map<string | undefined, Promise<unknown>>();

  async function serve(job: Job<Ticket>): Promise<void> {
    // After an outage, the queue may hand out a row again that is still being done here.
    const before = underWay.get(job.id) ?? Promise.resolve();
    const served = before.then(() => server.serve(job.data, signal, interrupt.signal));
    const over = served.catch(async (error) => {
      reporter.notice(errorText(error));
      await sleep(PAUSE_AFTER_FAULT_MS);
    });
    underWay.set(job.id, over);
    const outcome = await over;
    if (underWay.get(job.id) === over) underWay.delete(job.id);
    if (outcome === 'over') return;
    await job.moveToWait(job.token);
    throw new WaitingError();
  }

  try {
    const worker = await openWorker(database, shift, serve);
    reporter.notice(`Waiting for rows from ${database.name}, to do ${shift.concurrency} at once.`);
    await Promise.race([worker.run(), signal.aborted || once(signal, 'abort')]).finally(async () => {
      reporter.notice(`Stopping. ${plural(underWay.size, 'row')} under way may take ${shift.drain} s more.`);
      const timer = setTimeout(() => interrupt.abort(), shift.drain * 1000);
      await worker.close();
      clearTimeout(timer);
    });
  } finally {
    await database.close();
  }
}
