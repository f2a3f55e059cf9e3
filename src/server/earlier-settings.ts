import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { SettingValues } from '../config/catalog.ts';
import type { EventOf } from '../core/events.ts';
import { experimentNames, readEnrolments, readExperiment } from '../runs/experiments.ts';
import { isFromSidePanel, isOpening, runFolder } from '../runs/journal.ts';
import type { RunOptions } from '../runtime/options.ts';
import { CATALOG } from '../runtime/settings.ts';
import { recordedOptions } from '../scripts/recorded-options.ts';
import { writeAtomically } from '../util/files.ts';
import { readJsonLines, refuseNewerFormat } from '../util/json-lines.ts';
import { journalOf } from './recorded.ts';
import { Refusal } from './refusal.ts';
import { optionsFor, type Services } from './services.ts';

const VERSION = 1;
const LIMITS = ['maxSteps', 'maxTime', 'maxTokens', 'maxCost'] as const;
/** What a script's run is given whoever starts it. */
const OF_SCRIPTS = ['learn', 'freezeMemory'];

type Opening = EventOf<'started' | 'resumed'>;

function openingOf({ home }: Services, run: string, which: 'find' | 'findLast'): Opening {
  const opening = journalOf(home, run)[which](isOpening);
  if (!opening) throw new Refusal(409, `The journal of run ${run} has lost its start.`);
  return opening as Opening;
}

/** The journal holds no credentials, so those that a run had are the server's. */
const credentialsFor = ({ defaults }: Services, { withheld = [] }: Opening): RunOptions =>
  Object.fromEntries(Object.entries(defaults).filter(([key]) => withheld.includes(key) && !/key|url$/i.test(key)));

/** What an experiment's variant set was not the user's choice, and must not reach a run of another variant. */
function variantKeys({ home }: Services, { run, settings: { experiment: name } }: Opening): string[] {
  if (typeof name !== 'string' || !experimentNames(home).includes(name)) return [];
  const own = readEnrolments(home, name).find((enrolment) => enrolment.run === run)?.variant;
  const variants = readExperiment(home, name).variants.filter((variant) => own === undefined || variant.name === own);
  return variants.flatMap(({ settings }) => Object.keys(settings));
}

/** The settings that were chosen for a run, to start another with. */
export function optionsLike(services: Services, run: string): RunOptions {
  const unstarted = services.runs.summaryOf(run) ? undefined : services.runs.own(run);
  if (unstarted) {
    const isOwn = ([key, value]: [string, unknown]) =>
      CATALOG.schemas.has(key) && value !== services.defaults[key as keyof RunOptions];
    return Object.fromEntries(Object.entries(unstarted.options).filter(isOwn));
  }
  const opening = openingOf(services, run, 'find');
  const isScripted = journalOf(services.home, run).some(({ type }) => type === 'scripted');
  const dropped = [
    ...variantKeys(services, opening),
    ...(isFromSidePanel(opening) ? ['session'] : []),
    ...(isScripted ? OF_SCRIPTS : []),
  ];
  const { experiment, subject, ...others } = opening.settings;
  const withheld = opening.withheld?.filter((key) => key === 'cdp' || key === 'proxy');
  const { out, ...options } = recordedOptions(
    services.resources,
    { ...opening, settings: others, withheld },
    credentialsFor(services, opening),
    () => true,
  );
  const kept = Object.entries({ ...options, experiment, subject }).filter(([key]) => !dropped.includes(key));
  // Rows go into the result, as the earlier run's file would be written over.
  return { ...Object.fromEntries(kept), ...(out && { collect: true }) };
}

const limitsPath = (home: string, run: string): string => join(runFolder(home, run), 'limits.json');

/** Notes which of a run's limits were only the server's, and so follow the server's when it is resumed. */
export function notingLimits({ home, defaults }: Services, options: RunOptions): RunOptions {
  const inherited = LIMITS.filter((key) => options[key] === defaults[key]);
  const note = JSON.stringify({ version: VERSION, inherited });
  return {
    ...options,
    onEvent: (event) => event.type === 'started' && writeAtomically(limitsPath(home, event.run), note),
  };
}

function inheritedLimits(home: string, run: string): string[] {
  const [noted] = readJsonLines<{ version: number; inherited?: string[] }>(limitsPath(home, run));
  refuseNewerFormat(limitsPath(home, run), noted?.version, VERSION);
  return noted?.inherited ?? [];
}

/** What is laid over a run's own settings when it goes on: the server's credentials, and its guards as they are now. */
export function optionsToResume(services: Services, run: string): RunOptions {
  const { resources, defaults, home } = services;
  const opening = openingOf(services, run, 'findLast');
  const had = opening.settings;
  const now: SettingValues = resources.configure(defaults).chosen;
  const usual = CATALOG.withDefaults({});
  const inherited = inheritedLimits(home, run);
  const guards = CATALOG.infos.flatMap(({ key, can }) => {
    const value = now[key];
    if (typeof can !== 'function' || value === undefined || value === null) return [];
    if (isDeepStrictEqual(value, usual[key])) return [];
    const wanted = inherited.includes(key) ? value : can(had[key] ?? usual[key], value);
    return isDeepStrictEqual(wanted, had[key]) ? [] : [[key, wanted]];
  });
  const { baseUrl, apiKey, signal } = optionsFor(services, { model: had.model as string | undefined });
  const { fallbackModel, fallbackBaseUrl, fallbackApiKey, price } = defaults;
  return {
    ...credentialsFor(services, opening),
    ...Object.fromEntries(guards),
    ...{ baseUrl, apiKey, signal, fallbackModel, fallbackBaseUrl, fallbackApiKey },
    ...(had.model === now.model && { price }),
  };
}
