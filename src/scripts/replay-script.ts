import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isOpening, readJournal } from '../runs/journal.ts';
import { findRun } from '../runs/list-runs.ts';
import type { RunOptions } from '../runtime/options.ts';
import type { Resources } from '../runtime/resources.ts';
import type { RunRequest } from '../runtime/run-request.ts';
import { exportRun } from './export/export-run.ts';
import { recordedOptions } from './recorded-options.ts';
import { parseScript, readScript, type Script } from './script/script.ts';
import { scriptRequest } from './script-run.ts';

export interface ReplayOptions<Data = unknown> extends RunOptions<Data> {
  /** For the script's parameters. */
  values?: Record<string, string>;
  /** Lets the agent take over at a call that no longer fits, and saves the mended script. */
  heal?: boolean;
}

/** A replay is no part of its run's conversation or experiment, and needs no plan. */
const NOT_REPEATED = ['session', 'experiment', 'subject', 'strategy', 'maxTime'];
const CREDENTIALS = ['apiKey', 'baseUrl', 'fallbackApiKey', 'fallbackBaseUrl'];

function scriptOfRun(resources: Resources, name: string, given: RunOptions, heal = false): [Script, RunOptions] {
  const { home } = resources.environment.places;
  const events = readJournal(home, findRun(home, name));
  const script = parseScript(exportRun(events));
  const opening = events.findLast(isOpening);
  const leftOut = [...NOT_REPEATED, ...(script.url ? ['url'] : []), ...(heal ? [] : CREDENTIALS)];
  const keeps = (key: string) => !leftOut.includes(key);
  return [script, opening ? recordedOptions(resources, opening, given, keeps) : given];
}

/** The request to repeat a script, a script's file or an earlier run, which also gives its settings. */
export function replayRequest(resources: Resources, what: Script | string, options: ReplayOptions): RunRequest {
  const { values, heal, ...given } = options;
  const load = (name: string): [Script, RunOptions] => {
    const path = resolve(resources.environment.places.cwd, name);
    return /[./\\]/.test(name) || existsSync(path)
      ? [readScript(path), given]
      : scriptOfRun(resources, name, given, heal);
  };
  const [script, settings] = typeof what === 'string' ? load(what) : [what, given];
  return scriptRequest(script, { values, heal }, settings);
}
