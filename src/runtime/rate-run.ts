import { findPlaces } from '../config/places.ts';
import { ErrandError } from '../core/errors.ts';
import { reviewExperience } from '../extensions/memory/review-experience.ts';
import { findRun } from '../runs/list-runs.ts';
import { addOutcome, type RunOutcome } from '../runs/outcomes.ts';

/** Stores how a run turned out, for experiments and statistics. A later word replaces an earlier. Gives the run's id. */
export function rateRun(run: string, { rating, metrics }: RunOutcome, { home }: { home?: string } = {}): string {
  if (rating === undefined && Object.keys(metrics ?? {}).length === 0) {
    throw new ErrandError('input', 'There is nothing to store. Give a rating, good or bad, or a metric.');
  }
  const places = findPlaces(process.env, undefined, home);
  const id = findRun(places.home, run);
  addOutcome(places.home, id, { rating, metrics });
  if (rating) reviewExperience(places.home, id, rating === 'good');
  return id;
}
