import type { RunResult } from './core/events.ts';
import type { ErrandOptions, RunOptions } from './runtime/options.ts';
import { mergeOptions } from './runtime/options.ts';
import { Resources } from './runtime/resources.ts';
import { goToStart } from './runtime/start-address.ts';
import { type Run, type SurfaceLender, startRun } from './runtime/start-run.ts';
import { type Workspace, workspaceOn } from './runtime/workspace.ts';
import { type ReplayOptions, replayScript } from './scripts/replay-script.ts';
import { type ResumeOptions, resumeRun } from './scripts/resume/resume-run.ts';
import type { Script } from './scripts/script/script.ts';

/** Runs tasks, any number at once. They share one browser process and one loaded model. */
export interface Errand {
  /** Does a task in a fresh browser context. Rejects only if the run could not start. */
  run<Data = unknown>(task: string, options?: RunOptions<Data>): Promise<RunResult<Data>>;
  /** The same, but returns at once, with the run's events and a way to steer it. */
  start<Data = unknown>(task: string, options?: RunOptions<Data>): Run<Data>;
  /** Goes on with a run that did not finish, under its id. Throws at once if it cannot be resumed. */
  resume<Data = unknown>(run: string, options?: ResumeOptions<Data>): Run<Data>;
  /** Repeats a script, given by its path, or an earlier run, with no model. Throws at once if it cannot be read. */
  replay<Data = unknown>(script: string, options?: ReplayOptions<Data>): Run<Data>;
  /** @internal A batch parses its script once for all rows. */
  replay<Data = unknown>(script: Script, options?: ReplayOptions<Data>): Run<Data>;
  /** Opens a context that stays open, for calls by hand and for several runs in a row. */
  open(options?: RunOptions): Promise<Workspace>;
  /** Stops what is running, and ends the browser and the model. */
  close(): Promise<void>;
}

export function errandOn(resources: Resources, defaults: RunOptions): Errand {
  const running = new Set<Promise<unknown>>();
  const lendFresh: SurfaceLender = async (setup, signal, work) => {
    const surface = await resources.openSurface(setup);
    try {
      await goToStart(surface, setup, resources, signal);
      return await work(surface);
    } finally {
      await surface.close();
    }
  };
  const start = <Data>(task: string, options: RunOptions<Data> | undefined, keepEvents: boolean) => {
    const run = startRun(resources, task, mergeOptions(defaults, options), lendFresh, keepEvents);
    const settled: Promise<unknown> = run.result.catch(() => {}).then(() => running.delete(settled));
    running.add(settled);
    // The schema that gives the type has also checked the data.
    return run as Run<Data>;
  };
  return {
    run: (task, options) => start(task, options, false).result,
    start: (task, options) => start(task, options, true),
    resume: <Data>(run: string, options?: ResumeOptions<Data>) =>
      resumeRun(resources, run, mergeOptions(defaults, options), (task, all) => start(task, all, true)) as Run<Data>,
    replay: <Data>(script: Script | string, options?: ReplayOptions<Data>) =>
      replayScript(resources, script, mergeOptions(defaults, options), (task, all) =>
        start(task, all, true),
      ) as Run<Data>,
    async open(options) {
      const merged = mergeOptions(defaults, options);
      const surface = await resources.openSurface(resources.configure(merged));
      return workspaceOn(surface, resources, merged).catch(async (error) => {
        await surface.close();
        throw error;
      });
    },
    async close() {
      resources.stop();
      await Promise.all(running);
      await resources.close();
    },
  };
}

/** Throws an `ErrandError` at once if an option or a setting is bad. */
export function createErrand(options: ErrandOptions = {}): Errand {
  const resources = new Resources(options);
  resources.configure(options);
  return errandOn(resources, options);
}

/** Does one task and cleans up. */
export async function run<Data = unknown>(task: string, options: ErrandOptions<Data> = {}): Promise<RunResult<Data>> {
  const errand = createErrand(options);
  try {
    return await errand.run<Data>(task);
  } finally {
    await errand.close();
  }
}
