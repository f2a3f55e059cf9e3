import type { Ending } from '../core/action.ts';
import type { RunEvent } from '../core/events.ts';
import type { ExtensionFactory, RunExtensionHost } from '../extensions/common/extension-host.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { RunOptions } from './options.ts';
import type { Setup } from './resources.ts';
import type { Settings } from './settings.ts';

/** What a script's run has for its model's name. */
export const SCRIPT_MODEL = 'script';

/** The parts of a run, as a workspace has assembled them. */
export type RunParts = RunExtensionHost<Settings>;

/** Does a run's work. `agent` gives whatever is left of it to the model. */
export type Perform = (parts: RunParts, agent: () => Promise<Ending>) => Promise<Ending>;

/** What is known of a run before its surface is touched. */
export interface Outset {
  setup: Setup;
  prompts: Prompts;
  signal: AbortSignal;
  /** Where the surface is, if it is open already. */
  location?: (() => Promise<string>) | undefined;
}

/** May put another request in the place of one for the agent, such as that of a kept script. */
export type Detour = (request: RunRequest, outset: Outset) => Promise<RunRequest>;

/** What a workspace is asked to run. With only a task and options, the agent does it from the start. */
export interface RunRequest {
  task: string;
  options: RunOptions;
  /** The events of the run that this one goes on from, under the same id. The caller has claimed it. */
  past?: readonly RunEvent[];
  /** The calls are a script's. No model is loaded until one is asked something, and only with `heal` may one be. */
  script?: { heal: boolean };
  perform?: Perform;
  detour?: Detour | undefined;
  /** Added for this run only. */
  extensions?: ExtensionFactory<Settings>[];
}
