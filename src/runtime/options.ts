import type { z } from 'zod';
import type { JsonSchema } from '../core/action.ts';
import type { RunEvent } from '../core/events.ts';
import type { Model, ModelChoice } from '../core/model.ts';
import type { PlaywrightPage } from '../core/playwright-page.ts';
import type { Reporter } from '../core/reporter.ts';
import type { Surface } from '../core/surface.ts';
import type { CustomAction, CustomRole } from '../extensions/common/custom-parts.ts';
import type { ExtensionFactory, User } from '../extensions/common/extension-host.ts';
import type { Settings, SettingsInput } from './settings.ts';

type OneOrMany<Value> = Value extends (infer Item)[] ? Item | Item[] : Value;

/** Every setting, by its name in `config.yaml`. A model or a schema may also be an object. */
export type SettingOptions<Data = unknown> = {
  [Key in Exclude<keyof SettingsInput, 'model' | 'fallbackModel' | 'modelFor' | 'schema' | 'rowSchema'>]?: OneOrMany<
    SettingsInput[Key]
  >;
} & {
  model?: ModelChoice;
  fallbackModel?: ModelChoice;
  modelFor?: Record<string, ModelChoice>;
  /** What the answer must fit: a zod schema, which types the result's `data`, a JSON Schema, or the path of one. */
  schema?: string | z.ZodType<Data> | JsonSchema;
  rowSchema?: string | z.ZodType | JsonSchema;
};

export interface RunOptions<Data = unknown> extends SettingOptions<Data> {
  actions?: readonly CustomAction[];
  roles?: readonly CustomRole[];
  /** A Playwright page in Chromium, to work in instead of a browser of Errand's own. */
  page?: PlaywrightPage | undefined;
  /** Ends the run as `stopped`. */
  signal?: AbortSignal;
  onEvent?(event: RunEvent): void;
  /** Answers the agent's questions and confirmations. Without one, such a run ends `needs_user`. */
  user?: User;
  /** The time that prompts are told, fixed. By default they get the real one. */
  clock?: Date;
  /** @internal How suites, batches and the server reach into a run. */
  hooks?: {
    extensions?: ExtensionFactory<Settings>[];
    /** A surface that is already where the work begins, in place of the one that the settings name. */
    openSurface?(settings: Settings): Promise<Surface>;
    /** The cookies and storage to start with, in place of the sign-in that the settings name. */
    signIn?: object | undefined;
    /** The task is a client model's wording, so a host in it is not one that the user has named. */
    isRelayed?: boolean;
    /** A script is playing, so nobody would notice a request that the browser made twice. */
    isUnattended?: boolean;
    wrapModel?(model: Model, spec: string, settings: Settings): Model;
  };
}

export interface ErrandOptions<Data = unknown> extends RunOptions<Data> {
  /** The data folder; `ERRAND_HOME` by default. */
  home?: string;
  /** The folder whose `.errand` counts, and from which relative paths start. */
  cwd?: string;
  /** Where `ERRAND_*` settings, providers' keys and proxies are read, in place of `process.env`. */
  env?: Record<string, string | undefined>;
  /** Hears of downloads and other set-up. By default nothing is printed. */
  reporter?: Reporter;
}

/** `over` wins, except where it has `undefined`. */
export const mergeOptions = <Options extends RunOptions>(under: Options, over: RunOptions = {}): Options => ({
  ...under,
  ...Object.fromEntries(Object.entries(over).filter(([, value]) => value !== undefined)),
});
