import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { ErrandError } from '../core/errors.ts';
import { isOpening, readJournal } from '../runs/journal.ts';
import { findRun } from '../runs/list-runs.ts';
import type { RunOptions } from '../runtime/options.ts';
import type { Resources } from '../runtime/resources.ts';
import type { RunRequest } from '../runtime/run-request.ts';
import { exportScript } from './export/export-run.ts';
import { recordedOptions } from './recorded-options.ts';
import { parseScript, readScript, type Script } from './script/script.ts';
import { scriptRequest } from './script-run.ts';

export interface ReplayOptions<Data = unknown> extends RunOptions<Data> {
  /** For the script's parameters. */
  values?: Record<string, string>;
  /** Repairs a line that no longer fits, with a model if need be, and saves the mended script. */
  heal?: boolean;
  /** @internal Plays a run's export, with these names for its values, only as far as its first send. */
  verifies?: Record<string, string>;
}

/** A replay is no part of its run's conversation or experiment, and needs no plan. */
const NOT_REPEATED = ['session', 'experiment', 'subject', 'strategy', 'maxTime'];
const CREDENTIALS = ['apiKey', 'baseUrl', 'fallbackApiKey', 'fallbackBaseUrl'];

function requestOfRun(resources: Resources, name: string, options: ReplayOptions): RunRequest {
  const { values, heal, verifies, ...given } = options;
  const { home } = resources.environment.places;
  const events = readJournal(home, findRun(home, name));
  if (verifies && events.some(({ type }) => type === 'scripted'))
    throw new ErrandError('input', `Run ${name} played a script, so there is no export to verify.`);
  const exported = exportScript(events, verifies);
  const script = parseScript(exported.source);
  const opening = events.findLast(isOpening);
  const leftOut = [
    ...NOT_REPEATED,
    ...(script.url ? ['url'] : []),
    ...(heal ? [] : CREDENTIALS),
    ...(verifies ? ['out'] : []),
  ];
  // A trial keeps its rows to itself, where the run's own file would be written over.
  const wanted = verifies && opening?.settings.out ? { ...given, collect: true } : given;
  const settings = opening ? recordedOptions(resources, opening, wanted, (key) => !leftOut.includes(key)) : given;
  const rehearsesTo = verifies && (exported.firstSend ?? Number.POSITIVE_INFINITY);
  return scriptRequest(script, { values: { ...exported.values, ...values }, heal, rehearsesTo }, settings);
}

/** The request to repeat a script, a script's file or an earlier run, which also gives its settings. */
export function replayRequest(resources: Resources, what: Script | string, options: ReplayOptions): RunRequest {
  const { values, heal, verifies, ...given } = options;
  if (typeof what !== 'string') return scriptRequest(what, { values, heal }, given);
  const path = resolve(resources.environment.places.cwd, what);
  const isFile = !verifies && (/[./\\]/.test(what) || existsSync(path));
  return isFile ? scriptRequest(readScript(path), { values, heal }, given) : requestOfRun(resources, what, options);
}
