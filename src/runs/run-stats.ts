import { basename } from 'node:path';
import type { EventOf, RunEvent } from '../core/events.ts';
import { groupBy } from '../util/group-by.ts';
import { isHandMade, readJournal } from './journal.ts';
import { listRuns, type RunSummary } from './list-runs.ts';
import { readOutcome } from './outcomes.ts';

const ERRORS_SHOWN = 3;

const DIMENSIONS = ['promptVersion', 'model', 'site'] as const;

type Dimension = (typeof DIMENSIONS)[number];

interface GroupStats {
  name: string;
  /** For a prompt version, whose name is a hash: the layers that set it apart, and the day of its first run. */
  label?: string;
  runs: number;
  success: number;
  /** How many runs a rating or a suite's checks judged. For the rest, success is the agent's own word. */
  verified: number;
  /** In US dollars, for the runs whose price is known; null if only the others can have cost anything. */
  cost: number | null;
  /** How many runs asked a model whose price is not known. */
  unpriced: number;
  /** The commonest first. */
  errors: { error: string; runs: number }[];
}

interface Facts extends Record<Dimension, string> {
  label: string;
  good: boolean;
  verified: boolean;
  cost: number | null;
  errors: string[];
}

/** An older journal names no layers, but has the settings that chose most of them. */
function layersOf({ promptLayers, settings }: EventOf<'started'>): string {
  const named = [settings.prompts, settings.profile].flat().filter((one) => typeof one === 'string');
  return promptLayers ?? (named.map((one) => basename(one)).join(' + ') || 'layers not recorded');
}

/** The host of the first page, or the first app or program. */
function siteOf(events: RunEvent[]): string {
  const places = events.flatMap((event) => (event.type === 'observed' ? event.location : []));
  const place = places.find((location) => location && !location.startsWith('about:')) ?? 'none';
  return URL.canParse(place) ? new URL(place).hostname || new URL(place).protocol : place;
}

function factsOf(home: string, { run, model, status, cause, error, started }: RunSummary): Facts {
  const events = readJournal(home, run);
  const { rating, evaluation } = readOutcome(home, run);
  const costs = events.flatMap((event) => (event.type === 'replied' ? [event.usage.cost] : []));
  const codes = events.flatMap((event) => ('code' in event && /^errors\/(.+)/.exec(event.code ?? '')?.[1]) || []);
  const ending = error ? `${error} error` : (cause ?? (status === 'crashed' ? status : []));
  // A request that got no reply says nothing of the price.
  const isPriced = !costs.includes(null) && (costs.length > 0 || !events.some(({ type }) => type === 'asked'));
  const cost = evaluation ? evaluation.cost : costs.reduce((total: number, one) => total + (one ?? 0), 0);
  const opening = events.find((event) => event.type === 'started');
  return {
    promptVersion: opening?.promptVersion ?? '',
    label: `${opening ? layersOf(opening) : ''}, since ${new Date(started).toLocaleString('sv').slice(0, 16)}`,
    model,
    site: siteOf(events),
    good: rating ? rating === 'good' : (evaluation?.passed ?? status === 'done'),
    verified: Boolean(rating ?? evaluation),
    cost: isPriced ? cost : null,
    errors: [...new Set([ending, codes].flat())],
  };
}

function statsOf(name: string, runs: Facts[]): GroupStats {
  const costs = runs.flatMap(({ cost }) => cost ?? []);
  const [total, unpriced] = [costs.reduce((sum, cost) => sum + cost, 0), runs.length - costs.length];
  const errors = groupBy(
    runs.flatMap((run) => run.errors),
    String,
  );
  return {
    name,
    runs: runs.length,
    success: runs.filter(({ good }) => good).length / runs.length,
    verified: runs.filter(({ verified }) => verified).length,
    cost: total === 0 && unpriced > 0 ? null : total,
    unpriced,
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
    const groups = [...groupBy(runs, (run) => run[dimension])].map(([name, group]) => ({
      ...statsOf(name, group),
      ...(dimension === 'promptVersion' && { label: group.at(-1)?.label }),
    }));
    return [dimension, groups.sort((a, b) => b.runs - a.runs)];
  });
}
