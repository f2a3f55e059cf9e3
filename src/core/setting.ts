import type { z } from 'zod';

/** A setting that holds the agent back. Gives what counts when the user has `own` and a stranger asks for `asked`. */
type Guard<Value> = (own: Value, asked: NonNullable<Value>) => Value;

/**
 * The most that a setting can do, which decides what a project's files may set before `errand trust`:
 * - `tune` changes only how the work is done, and always counts.
 * - A guard (see `tighter.ts`) counts as far as it tightens the user's own.
 * - `add prompts` counts for folders inside the project.
 * - `add profiles` adds to the user's profiles, and their settings are judged as the project's.
 * - The others do not count at all. `use keys` spends or redirects a key or a sign-in, `use stores` chooses among the
 *   user's stored things, and `choose targets` chooses what the agent works on or sends to.
 */
export type Power<Value> =
  | 'tune'
  | Guard<Value>
  | 'add prompts'
  | 'add profiles'
  | 'run programs'
  | 'reach files'
  | 'use keys'
  | 'use stores'
  | 'choose targets';

/**
 * What a setting needs beyond its schema. The key `maxSteps` gives the flag `--max-steps`, the variable
 * `ERRAND_MAX_STEPS` and the key in `config.yaml`. Text from a flag or a variable is converted to the schema's
 * number, boolean, list (a repeated flag) or record (a repeated `KEY=VALUE`) before the schema sees it.
 */
export interface SettingInfo<Value = unknown> {
  help: string;
  can: Power<Value>;
  /** The value's placeholder in `--help`. A boolean has none. */
  value?: string;
  /** It names files: a relative path counts from the folder that the setting came from. */
  path?: boolean;
  /** It may hold a credential, so it is never journalled or printed. */
  secret?: boolean;
  /** A value that needs no trust, whatever `can` says. */
  harmless?: string;
  /** The name of a file or folder in `.errand` that counts as one more value of it. */
  projectPath?: string;
  /** The files whose content decides what a value runs, if those are not just the files at its path. */
  filesBehind?(value: string, cwd: string): string[];
  /** A list setting. This switch is turned off if only an untrusted project fills that list. */
  revokedBy?: string;
}

/** The headings under which `--help` and the reference list the settings. */
export type SettingGroup =
  | 'Run'
  | 'Planning'
  | 'Data'
  | 'Memory'
  | 'Tools'
  | 'Prompts'
  | 'Model'
  | 'Python'
  | 'Secrets'
  | 'Browser'
  | 'Android'
  | 'Desktop';

/** The values of some settings, given their schemas by key. */
export type SettingsOf<Shape> = { [Key in keyof Shape]: z.output<Shape[Key]> };

const infos = new WeakMap<z.core.$ZodType, SettingInfo>();

export function setting<Schema extends z.ZodType>(schema: Schema, info: SettingInfo<z.output<Schema>>): Schema {
  // A copy, so that one schema can serve several settings.
  const own = schema.clone();
  infos.set(own, info as SettingInfo);
  return own;
}

/** A schema that was never declared is taken to be able to do the worst. */
export const settingInfo = (schema: z.core.$ZodType): SettingInfo =>
  infos.get(schema) ?? { help: '', can: 'run programs' };
