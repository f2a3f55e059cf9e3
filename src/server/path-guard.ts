import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Places } from '../config/places.ts';
import { profileNames } from '../config/profiles.ts';
import { parseVariant } from '../runtime/variant.ts';
import { isInside } from '../util/paths.ts';
import { Refusal } from './refusal.ts';
import { askedSettings } from './schemas.ts';

/** A request may name only files below the folder that the server was started in. */
export function checkPath(written: string, { cwd }: Places): void {
  const path = resolve(cwd, written);
  if (isInside(cwd, path) && (!existsSync(path) || isInside(realpathSync(cwd), realpathSync(path)))) return;
  throw new Refusal(400, `${written} is outside ${cwd}, where the server was started. Use the command line for it.`);
}

/** A variant may set what a request to start a run may, and name prompt folders inside that folder. */
export function checkVariant(written: string, places: Places): void {
  const { prompts = [], profile = [], ...rest } = parseVariant(written, places).settings;
  const barred = Object.keys(rest).find((key) => key === 'schema' || !(key in askedSettings));
  if (barred) throw new Refusal(400, `Over HTTP, a variant cannot set ${barred}. Use the command line for it.`);
  const names = profileNames(places);
  for (const folder of [prompts, profile].flat().map(String)) if (!names.includes(folder)) checkPath(folder, places);
}
