import type { SettingValues } from '../config/catalog.ts';
import { CATALOG, type Settings } from './settings.ts';

/** The settings that may be stored or shown: none that can hold a credential. */
export const publicSettings = (settings: Settings): SettingValues =>
  Object.fromEntries(
    Object.entries(settings).filter(([key]) => CATALOG.schemas.has(key) && !CATALOG.infoOf(key).secret),
  );

/** No password, no query, and no part of its path long enough to be a token. */
const isPlainAddress = (value: unknown): boolean =>
  typeof value === 'string' && /^\w+:\/\/[^/@?#]+(\/[a-z\d.-]{0,12})*$/i.test(value);

/** The settings for a journal, and the names of those that were given but may hold a credential. */
export function storedSettings(all: Settings): { settings: SettingValues; withheld?: string[] } {
  const settings = publicSettings(all);
  const withheld: string[] = [];
  for (const [key, value] of Object.entries(all)) {
    if (key in settings || [value ?? []].flat().length === 0) continue;
    if (isPlainAddress(value)) settings[key] = value;
    else withheld.push(key);
  }
  return { settings, ...(withheld.length > 0 && { withheld }) };
}

/** Whether a setting means the same, and is as safe to take, on another machine. */
export function isPortable(key: string): boolean {
  const { path, can } = CATALOG.infoOf(key);
  if (key === 'surface' || key === 'url') return true;
  return !path && (typeof can === 'function' || can === 'tune' || can === 'add profiles' || can === 'use stores');
}
