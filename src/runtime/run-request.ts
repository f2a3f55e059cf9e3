import type { Ending } from '../core/action.ts';
import type { RunEvent } from '../core/events.ts';
import type { ExtensionFactory, RunExtensionHost } from '../extensions/common/extension-host.ts';
import type { RunOptions } from './options.ts';
import type { Settings } from './settings.ts';

/** What a script's run has for its model's name. */
export const SCRIPT_MODEL = 'script';

/** The parts of a run, as a workspace has assembled them. */
export type RunParts = RunExtensionHost<Settings>;

/** Does a run's work. `agent` gives whatever is left of it to the model. */
export type Perform = (parts: RunParts, agent: () => Promise<Ending>) => Promise<Ending>;

/** What a workspace is asked to run. With only a task and options, the agent does it from the start. */
export interface RunRequest {
  task: string;
  options: RunOptions;
  /** The events of the run that this one goes on from, under the same id. The caller has claimed it. */
  past?: readonly RunEvent[];
  /** The calls are a script's. No model is loaded until one is asked something, and only with `heal` may one be. */
  script?: { heal: boolean };
  perform?: Perform;
  /** Added for this run only. */
  extensions?: ExtensionFactory<Settings>[];
}
