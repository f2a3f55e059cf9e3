import { z } from 'zod';
import { type SettingInfo, settingInfo } from '../core/setting.ts';

export type SettingValues = Record<string, unknown>;

/** Every setting there is. The parts declare them, and the code in this folder knows them only through here. */
export class SettingCatalog {
  readonly schemas: ReadonlyMap<string, z.ZodType>;
  private readonly whole: z.ZodObject;

  constructor(shape: Record<string, z.ZodType>) {
    this.schemas = new Map(Object.entries(shape));
    this.whole = z.object(shape);
  }

  infoOf(key: string): SettingInfo {
    return settingInfo(this.schemas.get(key) ?? z.never());
  }

  get infos(): (SettingInfo & { key: string })[] {
    return [...this.schemas.keys()].map((key) => ({ ...this.infoOf(key), key }));
  }

  withDefaults(values: SettingValues): SettingValues {
    return this.whole.parse(values);
  }
}

export const flagOf = (key: string): string => `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export const variableOf = (key: string): string => `ERRAND_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;

/** The type of value that a setting holds, under its default. */
export function kindOf(declared: z.core.$ZodType): string {
  let schema = declared;
  while (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) schema = schema.unwrap();
  return schema._zod.def.type;
}
