import { setTimeout as sleep } from 'node:timers/promises';
import type { SettingValues } from '../../config/catalog.ts';
import { ErrandError } from '../../core/errors.ts';
import { journalPath, runOfJournal } from '../../runs/journal.ts';
import type { Setup } from '../../runtime/resources.ts';
import { writeAtomically } from '../../util/files.ts';
import { budgetReached } from '../rate-limiter.ts';
import type { Batch } from '../run-here.ts';
import { Database } from './database.ts';
import { packPayload } from './payload.ts';
import { openQueue } from './queue.ts';
import { refuseSecrets } from './refuse-secrets.ts';
import { inPortions, type Returned, Submission } from './submission.ts';

const POLL_MS = 200;
const QUIET_MS = 10_000;
/** How long a batch that has stopped waits for its rows under way. */
const LINGER_MS = { interrupted: 5_000, halted: 60_000 };

/** Takes a batch's results and journals out of the database, as they come. */
function collector({ results, rows }: Batch, submission: Submission, home: string) {
  const left = new Map(rows.map((row) => [row.key, row]));
  function keep({ key, result, journal }: Returned): void {
    const row = left.get(key);
    const run = journal && runOfJournal(journal);
    if (row && run) {
      writeAtomically(journalPath(home, run), journal, 0o600);
      results.began(row, run);
    }
    // A worker has started it anew, and left it.
    if (row && !run && results.rowLog.runs.has(key)) results.began(row, undefined);
    if (!row || !result) return;
    results.add(row, result);
    left.delete(key);
  }
  async function collect(which: 'finished' | 'begun'): Promise<boolean> {
    const returned = await submission.returned(which);
    returned.forEach(keep);
    await submission.forget(returned.map(({ key }) => key));
    return returned.length > 0;
  }
  return { left, collect };
}

/** Has workers do the rows. Gives the reason if the budget stopped it, and throws if a worker's set-up did. */
export async function runOnFleet(
  address: string,
  batch: Batch,
  setup: Setup,
  flags: SettingValues,
): Promise<string | undefined> {
  const { work, limits, results, rows, signal } = batch;
  const { rowLog } = results;
  const { reporter, places } = setup.environment;
  const payload = packPayload(work, limits, flags, setup);
  await refuseSecrets(payload, rows, setup);
  const database = await Database.open(address, reporter);
  const submission = new Submission(database, rowLog.batch);
  const { left, collect } = collector(batch, submission, places.home);

  async function readState() {
    const state = await submission.state();
    if (!state) throw new ErrandError('setup', `The batch was removed from ${database.name}. Run this again.`);
    if (state.spent > rowLog.spent + 1e-9) rowLog.add({ type: 'spent', cost: state.spent - rowLog.spent });
    return { ...state, overBudget: state.spent >= (limits.budget ?? Number.POSITIVE_INFINITY) };
  }

  async function follow(enqueue: (keys: string[]) => Promise<void>): Promise<void> {
    for (let heard = Date.now(), told = false; left.size > 0 && !signal.aborted; ) {
      const { fault, overBudget } = await readState();
      if (fault || overBudget) return;
      if (await collect('finished')) heard = Date.now();
      else await sleep(POLL_MS);
      if (Date.now() - heard < QUIET_MS) continue;
      // Tickets are dropped while a batch is halted, and one may have gone just as it was started again.
      await enqueue([...left.keys()].slice(0, 1000));
      if (!told && !(await submission.isHeld())) {
        reporter.notice(`Waiting for a free ${work.surface} worker. "errand worker --queue …" starts one.`);
        told = true;
      }
      heard = Date.now();
    }
  }

  /** Once no worker holds a row, all that the database has is brought back, so the batch can go on anywhere. */
  async function withdraw() {
    await submission.halt();
    for (const began = Date.now(); await submission.isHeld(); ) {
      if (await collect('finished')) continue;
      if (Date.now() - began > LINGER_MS[signal.aborted ? 'interrupted' : 'halted']) {
        reporter.notice('Workers still have rows of this batch. Run this again to collect their results.');
        return readState();
      }
      await sleep(POLL_MS);
    }
    while (await collect('begun'));
    const state = await readState();
    rowLog.add({ type: 'queued', queued: false });
    await submission.remove();
    return state;
  }

  try {
    const queue = await openQueue(database, work.surface);
    const enqueue = async (keys: string[]) => {
      for (const portion of inPortions(keys)) {
        if (!signal.aborted) await queue.add(portion.map((key) => ({ batch: rowLog.batch, key })));
      }
    };
    try {
      rowLog.add({ type: 'queued', queued: true });
      await submission.store(payload, rows, results);
      await enqueue([...left.keys()]);
      await follow(enqueue);
    } finally {
      await queue.close();
    }
    const { fault, overBudget } = await withdraw();
    if (fault) throw new ErrandError('setup', fault);
    return overBudget && left.size > 0 ? budgetReached(limits.budget) : undefined;
  } finally {
    await database.close();
  }
}
