import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { isEmbedded } from '../models/model-spec.ts';
import type { Bench, ReadyVariant } from './ready-variant.ts';
import { type PlannedTrial, runTrial } from './run-trial.ts';
import type { Task } from './suite/load-suite.ts';
import type { Variables } from './suite/schema.ts';
import type { Trial } from './trial.ts';

const USUAL_CONCURRENCY = 4;

const isEmbeddedIn = ({ setup }: ReadyVariant): boolean => isEmbedded(setup.settings.model);

/**
 * Variants take turns, so that a slow hour or an outage meets them alike. An embedded model gets one variant's
 * tasks in a row instead, as it keeps only the last prompt evaluated.
 */
export function planTrials(
  tasks: readonly Task[],
  readyVariants: readonly ReadyVariant[],
  repeats: number,
): PlannedTrial[] {
  const seats = Array.from({ length: repeats }, (_, index) =>
    tasks.map((task) => ({ task, repeat: index + 1 })),
  ).flat();
  return readyVariants.some(isEmbeddedIn)
    ? readyVariants.flatMap((variant) => seats.map((seat) => ({ ...seat, variant })))
    : seats.flatMap((seat) => readyVariants.map((variant) => ({ ...seat, variant })));
}

function concurrencyFor({ concurrency, suite }: Bench, planned: readonly PlannedTrial[]): number {
  const sharesScreen = ({ variant: { setup }, task }: PlannedTrial) =>
    (task.settings.surface ?? setup.settings.surface) !== 'browser' || setup.settings.cdp;
  if (suite.reset || planned.some(sharesScreen)) return 1;
  // A task's set-up usually resets something that the others use too.
  const goesAlone = ({ variant, task }: PlannedTrial) => isEmbeddedIn(variant) || task.setup || task.teardown;
  return concurrency ?? suite.concurrency ?? (planned.some(goesAlone) ? 1 : USUAL_CONCURRENCY);
}

/** Runs the trials, several at once, and hands over each as it ends. It settles only when none is under way. */
export async function runTrials(
  bench: Bench,
  planned: readonly PlannedTrial[],
  vars: Variables,
  onTrial: (trial: Trial, pending: PlannedTrial) => void,
): Promise<void> {
  setMaxListeners(0, bench.signal, bench.resources.closed);
  const faults: unknown[] = [];
  await pLimit(concurrencyFor(bench, planned)).map(planned, async (pending) => {
    try {
      if (faults.length === 0) onTrial(await runTrial(bench, pending, vars), pending);
    } catch (error) {
      faults.push(error);
    }
  });
  if (faults.length > 0) throw faults[0];
}
