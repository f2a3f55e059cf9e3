import { isDeepStrictEqual } from 'node:util';
import type { SettingValues } from './catalog.ts';
import type { Project } from './environment.ts';
import { leavesProject } from './project-items.ts';

/** One file of settings that a project holds or names. */
export interface Claim {
  file: string;
  values: SettingValues;
  /** Whether the user has trusted this setting of it. */
  isTrusted(key: string): boolean;
}

interface Admitted {
  values: SettingValues;
  /** The settings that do not count at all, and the guards that count only as far as they tighten. */
  ignored: string[];
  tightened: string[];
}

const isSame = (a: unknown, b: unknown): boolean =>
  Array.isArray(a) && Array.isArray(b) ? isDeepStrictEqual(new Set(a), new Set(b)) : isDeepStrictEqual(a, b);

/** What an untrusted project gets when it asks for a value. */
function untrustedValue(key: string, asked: unknown, own: unknown, { places, catalog }: Project): unknown {
  const { can, harmless } = catalog.infoOf(key);
  if (can === 'tune') return asked;
  if (typeof can === 'function') return can(own, asked as NonNullable<unknown>);
  if (String(asked) === harmless) return asked;
  if (can !== 'add prompts') return undefined;
  const inside = (asked as string[]).filter((folder) => !leavesProject(folder, places));
  return inside.length > 0 || isSame(inside, asked) ? inside : undefined;
}

/** What counts of a project's file, where `own` are the settings that the user would have without the project. */
export function admit({ values, isTrusted }: Claim, own: SettingValues, project: Project): Admitted {
  const admitted: Admitted = { values: {}, ignored: [], tightened: [] };
  for (const [key, asked] of Object.entries(values)) {
    const allowed = untrustedValue(key, asked, own[key], project);
    const counts = isSame(allowed, asked) || isTrusted(key);
    const value = counts ? asked : allowed;
    if (value !== undefined) admitted.values[key] = value;
    if (!counts) admitted[typeof project.catalog.infoOf(key).can === 'function' ? 'tightened' : 'ignored'].push(key);
  }
  return admitted;
}
