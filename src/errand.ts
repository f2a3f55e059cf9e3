import type { RunResult } from './core/events.ts';
import { type ErrandOptions, mergeOptions, type RunOptions } from './runtime/options.ts';
import { Resources } from './runtime/resources.ts';
import type { Detour, RunRequest } from './runtime/run-request.ts';
import type { Run } from './runtime/start-run.ts';
import { Workspace } from './runtime/workspace.ts';
import type { RecordOptions } from './scripts/record/record.ts';
import { type Recording, startRecording } from './scripts/record/recording.ts';
import { type ReplayOptions, replayRequest } from './scripts/replay-script.ts';
import { type ResumeOptions, resumeRun } from './scripts/resume/resume-run.ts';
import type { Script } from './scripts/script/script.ts';

import type { Skill } from './scripts/skills/skill.ts';
import { mayHaveSkills } from './scripts/skills/skill-folders.ts';
import type { KeepOptions } from './scripts/skills/skill-store.ts';

const skillStore = () => import('./scripts/skills/skill-store.ts');

/** Runs tasks, any number at once. They share one browser process and one loaded model. */
export class Errand {
  /** @internal */
  private readonly resources: Resources;
  /** @internal */
  private readonly defaults: RunOptions;
  /** @internal */
  private readonly running = new Set<Promise<unknown>>();

  /** @internal */
  constructor(resources: Resources, defaults: RunOptions) {
    this.resources = resources;
    this.defaults = defaults;
  }

  /** Does a task in a fresh browser context. Rejects only if the run could not start. */
  readonly run = <Data = unknown>(task: string, options?: RunOptions<Data>): Promise<RunResult<Data>> =>
    this.launch<Data>({ task, options: this.over(options), detour: this.toSkill }, false).result;

  /** The same, but returns at once, with the run's events and a way to steer it. */
  readonly start = <Data = unknown>(task: string, options?: RunOptions<Data>): Run<Data> =>
    this.launch({ task, options: this.over(options), detour: this.toSkill });

  /** Goes on with a run that did not finish, under its id. Throws at once if it cannot be resumed. */
  readonly resume = <Data = unknown>(run: string, options?: ResumeOptions<Data>): Run<Data> =>
    resumeRun(this.resources, run, this.over(options), (request) => this.launch(request)) as Run<Data>;

  /** Repeats a script, given by its path, or an earlier run, with no model. Throws at once if it cannot be read. */
  readonly replay = <Data = unknown>(script: string, options?: ReplayOptions<Data>): Run<Data> =>
    this.play(script, options);

  /** Opens a window, or a tab under `cdp`, and writes a script from what a person does there. */
  readonly record = (options?: RecordOptions): Recording =>
    this.keepUntilOver(startRecording(this.resources, { ...this.over(options), out: options?.out }));

  /** The kept scripts, which `run` plays for a task of their shape. */
  readonly scripts = {
    /** Keeps a copy of a script, given by its path, or the export of a run. */
    keep: async (script: string, options?: KeepOptions): Promise<Skill> =>
      (await skillStore()).keepSkill(this.resources.environment, script, options),
    list: async (): Promise<Skill[]> => (await skillStore()).listSkills(this.resources.environment),
    remove: async (name: string): Promise<void> => (await skillStore()).removeSkill(this.resources.environment, name),
  };

  /** Opens a context that stays open, for your own calls and for several runs in a row. */
  readonly open = (options?: RunOptions): Promise<Workspace> =>
    Workspace.open(this.resources, this.over(options), this.toSkill);

  /** Stops what is running, and ends the browser and the model. */
  readonly close = async (): Promise<void> => {
    this.resources.stop();
    await Promise.all(this.running);
    await this.resources.close();
  };

  /** @internal As `replay`. A batch parses its script once for all rows. */
  play<Data>(script: Script | string, options?: ReplayOptions<Data>): Run<Data> {
    return this.launch(replayRequest(this.resources, script, this.over(options)));
  }

  /** @internal With no script kept, nothing is loaded for this. */
  private readonly toSkill: Detour = async (request, outset) =>
    outset.setup.settings.skills && mayHaveSkills(this.resources.environment)
      ? (await import('./scripts/skills/use-skill.ts')).useSkill(this.resources, request, outset)
      : request;

  /** @internal */
  private over(options: RunOptions | undefined): RunOptions {
    return mergeOptions(this.defaults, options);
  }

  /** @internal */
  private launch<Data>(request: RunRequest, keepEvents = true): Run<Data> {
    // The schema that gives the type has also checked the data.
    return this.keepUntilOver(Workspace.runAlone(this.resources, request, keepEvents)) as Run<Data>;
  }

  /** @internal */
  private keepUntilOver<Work extends { result: Promise<unknown> }>(work: Work): Work {
    const settled: Promise<unknown> = work.result.catch(() => {}).then(() => this.running.delete(settled));
    this.running.add(settled);
    return work;
  }
}

/** Throws an `ErrandError` at once if an option or a setting is bad. */
export function createErrand(options: ErrandOptions = {}): Errand {
  const resources = new Resources(options);
  resources.configure(options);
  return new Errand(resources, options);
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
