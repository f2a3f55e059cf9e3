import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Limits } from '../batch/allowance.ts';
import type { Work } from '../batch/work.ts';
import { loadConfiguration } from '../config/load-configuration.ts';
import type { SettingValues } from '../config/setting-source.ts';
import { flagOf, SETTING_SCHEMAS, settingsSchema } from '../config/settings.ts';
import { isPortable } from '../config/stored-settings.ts';
import { ErrandError } from '../core/errors.ts';
import { readText, writeAtomically } from '../core/files.ts';
import { refuseNewerFormat } from '../core/json-lines.ts';
import { isInside } from '../core/paths.ts';
import { Catalogue, isShipped } from '../prompts/catalogue.ts';
import type { Setup } from '../wiring/resources.ts';

const VERSION = 1;
const SCHEMAS = ['schema', 'rowSchema'] as const;

/** All that a worker needs for a batch's rows. */
export interface Parcel {
  version: number;
  work: Work;
  limits: Limits;
  settings: SettingValues;
  /** The profiles, by a shipped one's name or by a folder among `files`. */
  profiles: string[];
  prompts: string[];
  /** Prompts and schemas, by a relative path. */
  files: Record<string, string>;
}

/** What could hold a credential, run a program or reach a file is the worker's own, as is what suits its machine. */
const travels = (key: string): boolean =>
  ['model', 'fallbackModel', 'modelFor', 'as'].includes(key) ||
  (isPortable(key) && !['url', 'surface', 'threads', 'headed', 'profile'].includes(key));

export function packParcel(work: Work, limits: Limits, given: SettingValues, { around, modelChosen }: Setup): Parcel {
  // Whether the model is an embedded one, which brings a profile of its own, is for the worker to see.
  const { settings, layers } = loadConfiguration(given, around, true);
  const usual: SettingValues = settingsSchema.parse({});
  const chosen = Object.entries(settings).filter(
    ([key, value]) => key in given || (key === 'model' ? modelChosen : !isDeepStrictEqual(value, usual[key])),
  );
  const packed = ['url', 'surface', 'prompts', 'profile', ...SCHEMAS];
  const staying = Object.keys(given).filter((key) => !travels(key) && !packed.includes(key));
  if (staying.length > 0) around.reporter.notice(`Not sent: ${staying.map(flagOf).join(', ')}. Workers use their own.`);

  const parcel: Parcel = {
    version: VERSION,
    work: { ...work, scriptPath: undefined },
    limits,
    settings: Object.fromEntries(chosen.filter(([key]) => travels(key))),
    profiles: settings.profile.some((list) => list.split(/\s*,\s*/).includes('default')) ? ['default'] : [],
    prompts: [],
    files: {},
  };
  for (const [index, layer] of layers.slice(0, -1).entries()) {
    const files = new Catalogue([layer], {}).files();
    const [, profile] = /^profile (.*)/.exec(layer.name) ?? [];
    if (profile && files.every(isShipped)) {
      if (files.length > 0) parcel.profiles.push(profile);
    } else if (files.length > 0) {
      (profile ? parcel.profiles : parcel.prompts).push(`./${index}`);
      for (const { path, source } of files) {
        parcel.files[`${index}${path.slice(layer.folder.length).replaceAll('\\', '/')}`] = source.text;
      }
    }
  }
  for (const key of SCHEMAS) if (settings[key]) parcel.files[`${key}.json`] = readText(settings[key]);
  return parcel;
}

/** Writes a parcel's files into `folder`, and gives the settings that use them. */
export function unpackParcel(parcel: Parcel, folder: string): SettingValues {
  refuseNewerFormat('The batch', parcel.version, VERSION);
  const inFolder = (name: string) => {
    const path = join(folder, name);
    if (isInside(folder, path)) return path;
    throw new ErrandError('input', `The batch names the file ${name}, which lies outside its folder.`);
  };
  for (const [name, text] of Object.entries(parcel.files)) writeAtomically(inFolder(name), text);
  // One that this version does not know is kept, so that it is reported.
  const allowed = Object.entries(parcel.settings).filter(([key]) => travels(key) || !SETTING_SCHEMAS.has(key));
  const schemas = SCHEMAS.filter((key) => `${key}.json` in parcel.files).map((key) => [key, inFolder(`${key}.json`)]);
  return {
    ...Object.fromEntries([...allowed, ...schemas]),
    prompts: parcel.prompts.map(inFolder),
    profile: parcel.profiles.map((name) => (/^[\w-]+$/.test(name) ? name : inFolder(name))),
  };
}
