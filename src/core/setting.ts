import type { z } from 'zod';

/**
 * What a setting needs beyond its schema. The key `maxSteps` gives the flag `--max-steps`, the variable
 * `ERRAND_MAX_STEPS` and the key in `config.yaml`. Text from a flag or a variable is converted to the schema's
 * number, boolean, list (a repeated flag) or record (a repeated `KEY=VALUE`) before the schema sees it.
 */
export interface SettingInfo {
  help: string;
  /** The value's placeholder in `--help`. A boolean has none. */
  value?: string;
  /** It names files: a relative path counts from the folder that the setting came from. */
  path?: boolean;
  /** It can run a program, reach files, or spend or redirect a key, so a project's file needs `errand trust`. */
  needsTrust?: boolean;
  /** It may hold a credential, so it is never journalled or printed. */
  secret?: boolean;
}

const infos = new WeakMap<z.core.$ZodType, SettingInfo>();

export function setting<Schema extends z.ZodType>(schema: Schema, info: SettingInfo): Schema {
  // A copy, so that one schema can serve several settings.
  const own = schema.clone();
  infos.set(own, info);
  return own;
}

export const settingInfo = (schema: z.core.$ZodType): SettingInfo => infos.get(schema) ?? { help: '' };
