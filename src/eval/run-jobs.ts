import { setMaxListeners } from 'node:events';
import { isEmbedded } from '../models/model-spec.ts';
import type { Bench, Contender } from './contender.ts';
import { type Job, runTrial } from './run-trial.ts';
import type { Task } from './suite/load-suite.ts';
import type { Variables } from './suite/schema.ts';
import type { Trial } from './trial.ts';

const USUAL_CONCURRENCY = 4;

const isEmbeddedIn = ({ setup }: Contender): boolean => isEmbedded(setup.settings.model);

/**
 * Variants take turns, so that a slow hour or an outage meets them alike. An embedded model gets one variant's
 * tasks in a row instead, as it keeps only the last prompt evaluated.
 */
export function planJobs(tasks: readonly Task[], contenders: readonly Contender[], repeats: number): Job[] {
  const seats = Array.from({ length: repeats }, (_, index) =>
    tasks.map((task) => ({ task, repeat: index + 1 })),
  ).flat();
  return contenders.some(isEmbeddedIn)
    ? contenders.flatMap((contender) => seats.map((seat) => ({ ...seat, contender })))
    : seats.flatMap((seat) => contenders.map((contender) => ({ ...seat, contender })));
}

function concurrencyFor({ concurrency, suite }: Bench, jobs: readonly Job[]): number {
  const sharesScreen = ({ contender: { setup }, task }: Job) =>
    (task.settings.surface ?? setup.settings.surface) !== 'browser' || setup.settings.cdp;
  if (jobs.some(sharesScreen)) return 1;
  // A task's set-up usually resets something that the others use too.
  const goesAlone = ({ contender, task }: Job) => isEmbeddedIn(contender) || task.setup || task.teardown;
  return concurrency ?? suite.concurrency ?? (jobs.some(goesAlone) ? 1 : USUAL_CONCURRENCY);
}

/** Runs jobs, several at once, and hands over each trial as it ends. It settles only when none is under way. */
export async function runJobs(
  bench: Bench,
  jobs: readonly Job[],
  vars: Variables,
  onTrial: (trial: Trial, job: Job) => void,
): Promise<void> {
  setMaxListeners(0, bench.signal, bench.resources.closed);
  const waiting = jobs.toReversed();
  const work = async () => {
    try {
      for (let job = waiting.pop(); job; job = waiting.pop()) onTrial(await runTrial(bench, job, vars), job);
    } finally {
      waiting.length = 0;
    }
  };
  const workers = await Promise.allSettled(Array.from({ length: concurrencyFor(bench, jobs) }, work));
  for (const worker of workers) if (worker.status === 'rejected') throw worker.reason;
}
