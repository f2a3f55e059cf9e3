import { z } from 'zod';
import { type SettingInfo, settingInfo } from '../core/setting.ts';
import { secretSettings } from '../extensions/secrets/settings.ts';
import { toolSettings } from '../extensions/tools/settings.ts';
import { modelSettings } from '../models/settings.ts';
import { pythonSettings } from '../sandbox/settings.ts';
import { androidSettings } from '../surfaces/android/settings.ts';
import { browserSettings } from '../surfaces/browser/settings.ts';
import { desktopSettings } from '../surfaces/desktop/settings.ts';
import { memorySettings } from './memory-settings.ts';
import { promptSettings, runSettings } from './run-settings.ts';
import { dataSettings, planningSettings } from './work-settings.ts';

/** The settings as `--help` and the reference list them. */
export const SETTING_GROUPS = {
  Run: runSettings,
  Planning: planningSettings,
  Data: dataSettings,
  Memory: memorySettings,
  Tools: toolSettings,
  Prompts: promptSettings,
  Model: modelSettings,
  Python: pythonSettings,
  Secrets: secretSettings,
  Browser: browserSettings,
  Android: androidSettings,
  Desktop: desktopSettings,
};

export type SettingGroup = keyof typeof SETTING_GROUPS;

type Merged<Union> = (Union extends unknown ? (shape: Union) => void : never) extends (shape: infer All) => void
  ? All
  : never;

type Shape = Merged<(typeof SETTING_GROUPS)[SettingGroup]>;

export const settingsSchema = z.object(
  Object.assign({}, ...Object.values(SETTING_GROUPS)) as { [Key in keyof Shape]: Shape[Key] },
);

export type Settings = z.output<typeof settingsSchema>;

export type SettingsInput = z.input<typeof settingsSchema>;

export const SETTING_SCHEMAS: ReadonlyMap<string, z.ZodType> = new Map(Object.entries(settingsSchema.shape));

export const infoOf = (key: string): SettingInfo => settingInfo(SETTING_SCHEMAS.get(key) ?? z.never());

/** The allowed hosts that may also be given things, which those that an untrusted project allows may not. */
export const grantedHosts = ({ allowHost, grantHosts }: Settings): string[] => (grantHosts ? allowHost : []);

export const flagOf = (key: string): string => `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export const variableOf = (key: string): string => `ERRAND_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;

/** The type of value that a setting holds, under its default. */
export function kindOf(declared: z.core.$ZodType): string {
  let schema = declared;
  while (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) schema = schema.unwrap();
  return schema._zod.def.type;
}
