import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { SettingValues } from '../../config/catalog.ts';
import { flagOf } from '../../config/catalog.ts';
import { ErrandError } from '../../core/errors.ts';
import { Catalogue, isShipped } from '../../prompts/catalogue.ts';
import type { Setup } from '../../runtime/resources.ts';
import { CATALOG, loadSettings, settingsSchema } from '../../runtime/settings.ts';
import { isPortable } from '../../runtime/stored-settings.ts';
import { hasSignIn, readSignIn } from '../../surfaces/browser/sign-in.ts';
import { readText, writeAtomically } from '../../util/files.ts';
import { refuseNewerFormat } from '../../util/json-lines.ts';
import { isInside } from '../../util/paths.ts';
import type { Limits } from '../rate-limiter.ts';
import type { Work } from '../work.ts';
import { queueKey, type Sealed, seal } from './seal.ts';

const VERSION = 2;
const SCHEMAS = ['schema', 'rowSchema'] as const;

/** All that a worker needs for a batch's rows. */
export interface Payload {
  version: number;
  work: Work;
  limits: Limits;
  settings: SettingValues;
  /** The profiles, by a shipped one's name or by a folder among `files`. */
  profiles: string[];
  prompts: string[];
  /** Prompts and schemas, by a relative path. */
  files: Record<string, string>;
  signIn?: Sealed | undefined;
}

/** Without a key or a file, only the name of the sign-in is sent. */
function sealedSignIn(name: string | undefined, { env, places, reporter }: Setup['environment']): Sealed | undefined {
  const key = queueKey(env);
  if (!name || !hasSignIn(places.home, name)) return undefined;
  if (key) return seal(readSignIn(places.home, name), key);
  reporter.notice(`Workers use their own sign-in "${name}". To send yours, set ERRAND_QUEUE_KEY here and on them.`);
  return undefined;
}

/** What could hold a credential, run a program or reach a file is the worker's own, as is what suits its machine. */
const travels = (key: string): boolean =>
  ['model', 'fallbackModel', 'modelFor', 'as'].includes(key) ||
  (isPortable(key) && !['url', 'surface', 'threads', 'headed', 'profile'].includes(key));

export function packPayload(
  work: Work,
  limits: Limits,
  given: SettingValues,
  { environment, modelChosen }: Setup,
): Payload {
  // Whether the model is an embedded one, which brings a profile of its own, is for the worker to see.
  const { settings, layers } = loadSettings(given, environment, true);
  const usual: SettingValues = settingsSchema.parse({});
  const chosen = Object.entries(settings).filter(
    ([key, value]) => key in given || (key === 'model' ? modelChosen : !isDeepStrictEqual(value, usual[key])),
  );
  const packed = ['url', 'surface', 'prompts', 'profile', ...SCHEMAS];
  const staying = Object.keys(given).filter((key) => !travels(key) && !packed.includes(key));
  if (staying.length > 0)
    environment.reporter.notice(`Not sent: ${staying.map(flagOf).join(', ')}. Workers use their own.`);

  const payload: Payload = {
    version: VERSION,
    work: { ...work, scriptPath: undefined },
    limits,
    settings: Object.fromEntries(chosen.filter(([key]) => travels(key))),
    profiles: settings.profile.some((list) => list.split(/\s*,\s*/).includes('default')) ? ['default'] : [],
    prompts: [],
    files: {},
    signIn: sealedSignIn(settings.as, environment),
  };
  for (const [index, layer] of layers.slice(0, -1).entries()) {
    const files = new Catalogue([layer], {}).files();
    const [, profile] = /^profile (.*)/.exec(layer.name) ?? [];
    if (profile && files.every(isShipped)) {
      if (files.length > 0) payload.profiles.push(profile);
    } else if (files.length > 0) {
      (profile ? payload.profiles : payload.prompts).push(`./${index}`);
      for (const { path, source } of files) {
        payload.files[`${index}${path.slice(layer.folder.length).replaceAll('\\', '/')}`] = source.text;
      }
    }
  }
  for (const key of SCHEMAS) if (settings[key]) payload.files[`${key}.json`] = readText(settings[key]);
  return payload;
}

/** Writes a payload's files into `folder`, and gives the settings that use them. */
export function unpackPayload(payload: Payload, folder: string): SettingValues {
  refuseNewerFormat('The batch', payload.version, VERSION);
  const inFolder = (name: string) => {
    const path = join(folder, name);
    if (isInside(folder, path)) return path;
    throw new ErrandError('input', `The batch names the file ${name}, which lies outside its folder.`);
  };
  for (const [name, text] of Object.entries(payload.files)) writeAtomically(inFolder(name), text);
  // One that this version does not know is kept, so that it is reported.
  const allowed = Object.entries(payload.settings).filter(([key]) => travels(key) || !CATALOG.schemas.has(key));
  const schemas = SCHEMAS.filter((key) => `${key}.json` in payload.files).map((key) => [key, inFolder(`${key}.json`)]);
  return {
    ...Object.fromEntries([...allowed, ...schemas]),
    prompts: payload.prompts.map(inFolder),
    profile: payload.profiles.map((name) => (/^[\w-]+$/.test(name) ? name : inFolder(name))),
  };
}
