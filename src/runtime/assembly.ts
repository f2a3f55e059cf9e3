import type { Meter } from '../agent/meter.ts';
import type { EventBody, RunEvent } from '../core/events.ts';
import type { ExtensionHost } from '../extensions/common/extension-host.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { RequestKeeper } from '../runs/requests.ts';
import type { Setup } from './resources.ts';
import type { RunParts, RunRequest } from './run-request.ts';
import type { Settings } from './settings.ts';

/** Where events go, once they have been scrubbed of secrets. */
export interface Journal {
  add(event: EventBody): void;
  /** Changes the text of all that has been added so far. */
  rewrite(change: (text: string) => string): void;
}

/** What a user of a workspace brings to it. */
export interface Caller {
  setup: Setup;
  prompts: Prompts;
  journal: Journal;
  meter: Meter;
  signal: AbortSignal;
}

export interface RunCaller extends Caller {
  id: string;
  request: RunRequest;
  past: readonly RunEvent[];
  /** Messages from the user that the agent has not been given yet. */
  inbox: string[];
  /** Hears of each request to a model, in place of the run's folder. */
  keepRequest?: RequestKeeper;
}

export type Parts = ExtensionHost<Settings>;

export type AssembleRun = (caller: RunCaller) => Promise<RunParts>;
