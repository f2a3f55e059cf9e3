import { isDeepStrictEqual } from 'node:util';
import { flagOf } from '../config/catalog.ts';
import { ErrandError } from '../core/errors.ts';
import type { EventOf } from '../core/events.ts';
import { mergeOptions, type RunOptions } from '../runtime/options.ts';
import type { Resources } from '../runtime/resources.ts';
import { CATALOG, SETTING_GROUPS, type Settings } from '../runtime/settings.ts';

/** `given`, over the settings that a run had. Only the keys that `keeps` passes are taken from it. */
export function recordedOptions(
  resources: Resources,
  { run, settings, withheld = [] }: EventOf<'started' | 'resumed'>,
  given: RunOptions,
  keeps: (key: string) => boolean,
): RunOptions {
  // One model's address and key must not go to another.
  const hasOtherModel = given.model !== undefined && given.model !== settings.model;
  const hasOtherFallback = given.fallbackModel !== undefined && given.fallbackModel !== settings.fallbackModel;
  const isReplaced = (key: string) =>
    (hasOtherModel && key in SETTING_GROUPS.Model) || (hasOtherFallback && key.startsWith('fallback'));
  const applies = (key: string) => CATALOG.schemas.has(key) && keeps(key) && !isReplaced(key);
  const stored: RunOptions = Object.fromEntries(Object.entries(settings).filter(([key]) => applies(key)));
  // What only came with the model's profile is left to the profile, as the model may be another now.
  const model = hasOtherModel && typeof settings.model === 'string' ? settings.model : stored.model;
  // Profiles that the files name are left to them, or a project's choice would come back as the user's.
  if (isDeepStrictEqual(stored.profile, resources.configure({ model }).settings.profile)) stored.profile = undefined;
  const usual = resources.configure({ model, profile: stored.profile }).settings;
  const chosen = Object.entries(stored).filter(
    ([key, value]) => key === 'model' || key === 'profile' || !isDeepStrictEqual(value, usual[key as keyof Settings]),
  );
  const options = mergeOptions<RunOptions>(Object.fromEntries(chosen), given);
  const now = resources.configure(options).settings;
  const lacking = withheld.filter((key) => applies(key) && [now[key as keyof Settings] ?? []].flat().length === 0);
  if (lacking.length === 0) return options;
  const flags = lacking.map(flagOf).join(' and ');
  throw new ErrandError(
    'input',
    `Run ${run} had ${flags}, which may hold a credential and is not stored. Give it again.`,
  );
}
