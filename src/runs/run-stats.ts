import type { RunEvent } from '../core/events.ts';
import { groupBy } from '../util/group-by.ts';
import { isHandMade, readJournal } from './journal.ts';
import { listRuns, type RunSummary } from './list-runs.ts';
import { readOutcome } from './outcomes.ts';

const ERRORS_SHOWN = 3;

const DIMENSIONS = ['promptVersion', 'model', 'site'] as const;

type Dimension = (typeof DIMENSIONS)[number];

interface GroupStats {
  name: string;
  runs: number;
  success: number;
  /** How many runs a rating or a suite's checks judged. For the rest, success is the agent's own word. */
  verified: number;
  /** In US dollars, for the runs whose price is known; null if none is. */
  cost: number | null;
  /** The commonest first. */
  errors: { error: string; runs: number }[];
}

type Facts = Record<Dimension, string> & { good: boolean; verified: boolean; cost: number | null; errors: string[] };

/** The host of the first page, or the first app or program. */
function siteOf(events: RunEvent[]): string {
  const places = events.flatMap((event) => (event.type === 'observed' ? event.location : []));
  const place = places.find((location) => location && !location.startsWith('about:')) ?? 'none';
  return URL.canParse(place) ? new URL(place).hostname || new URL(place).protocol : place;
}

function factsOf(home: string, { run, model, status, cause, error }: RunSummary): Facts {
  const events = readJournal(home, run);
  const { rating, evaluation } = readOutcome(home, run);
  const costs = events.flatMap((event) => (event.type === 'replied' ? [event.usage.cost] : []));
  const codes = events.flatMap((event) => ('code' in event && /^errors\/(.+)/.exec(event.code ?? '')?.[1]) || []);
  const ending = error ? `${error} error` : (cause ?? (status === 'crashed' ? status : []));
  const cost = costs.reduce((total, one) => (total === null || one === null ? null : total + one), 0);
  return {
    promptVersion: events.find((event) => event.type === 'started')?.promptVersion ?? '',
    model,
    site: siteOf(events),
    good: rating ? rating === 'good' : (evaluation?.passed ?? status === 'done'),
    verified: Boolean(rating ?? evaluation),
    cost: evaluation ? evaluation.cost : cost,
    errors: [...new Set([ending, codes].flat())],
  };
}

function statsOf(name: string, runs: Facts[]): GroupStats {
  const costs = runs.flatMap(({ cost }) => cost ?? []);
  const errors = groupBy(
    runs.flatMap((run) => run.errors),
    String,
  );
  return {
    name,
    runs: runs.length,
    success: runs.filter(({ good }) => good).length / runs.length,
    verified: runs.filter(({ verified }) => verified).length,
    cost: costs.length > 0 ? costs.reduce((total, cost) => total + cost) : null,
    errors: [...errors]
      .map(([error, { length }]) => ({ error, runs: length }))
      .sort((a, b) => b.runs - a.runs)
      .slice(0, ERRORS_SHOWN),
  };
}

/** The runs that have ended, grouped in each way, the largest group first. */
export function runStats(home: string, since = new Date(0)): [Dimension, GroupStats[]][] {
  const runs = listRuns(home)
    .filter(({ status, model, started }) => status !== 'running' && !isHandMade(model) && new Date(started) >= since)
    .map((run) => factsOf(home, run));
  return DIMENSIONS.map((dimension) => {
    const groups = [...groupBy(runs, (run) => run[dimension])].map(([name, group]) => statsOf(name, group));
    return [dimension, groups.sort((a, b) => b.runs - a.runs)];
  });
}
