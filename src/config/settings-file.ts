import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ErrandError, explainFileError } from '../core/errors.ts';
import { nearest } from '../util/nearest.ts';
import { isFile, isFolder, isThere } from '../util/paths.ts';
import type { Environment } from './environment.ts';

type Stem = 'config' | 'profile';

const SETTINGS_EXTENSION = /^(y[a-z]{1,3}|json[c5]?|toml|ini|cfg|conf)(\.(txt|ya?ml))?$|^$/;
const OTHER_STEMS = ['config', 'profile', 'settings', 'configuration', 'errand'];
const BESIDE_PROJECT = [
  ...['.errand', '.errandrc', 'errand.config', 'errand/config'].flatMap((stem) =>
    ['yaml', 'yml', 'json'].map((extension) => `${stem}.${extension}`),
  ),
  '.errand',
  '.errandrc',
];

/** The file of settings in a folder, which may not exist. */
export function settingsFileIn(folder: string, stem: Stem): string {
  const [long, short] = [join(folder, `${stem}.yaml`), join(folder, `${stem}.yml`)];
  if (!isThere(short)) return long;
  if (!isThere(long)) return short;
  throw new ErrandError('input', `${folder} has both ${stem}.yaml and ${stem}.yml. Make them one file.`);
}

function entriesOf(folder: string): string[] {
  try {
    return isFolder(folder) ? readdirSync(folder) : [];
  } catch (error) {
    throw explainFileError(error, folder);
  }
}

function looksLikeSettings(name: string, stem: Stem): boolean {
  const [, start = '', extension = ''] = /^\.?([^.]*)\.?(.*)$/.exec(name.trim().toLowerCase()) ?? [];
  return SETTINGS_EXTENSION.test(extension) && (OTHER_STEMS.includes(start) || nearest(start, [stem]) !== undefined);
}

/** A file that was meant to hold the settings would leave its guards off, so it is an error if there is no other. */
export function checkNames(folder: string, stem: Stem, { catalog, reporter }: Environment): void {
  const otherParts = ['prompts', 'profiles', ...catalog.infos.flatMap(({ projectPath }) => projectPath ?? [])];
  const file = settingsFileIn(folder, stem);
  for (const name of entriesOf(folder)) {
    const path = join(folder, name);
    // On some systems, the right name in another case is the same file.
    if (path.toLowerCase() === file.toLowerCase() && isThere(file)) continue;
    if (looksLikeSettings(name, stem) && isFile(path)) {
      if (!isThere(file)) throw new ErrandError('input', `${path} is not read. Write its settings in ${file}.`);
      reporter.notice(`${path} is not read. Only ${file} is.`);
    } else if (stem === 'config' && !otherParts.includes(name)) {
      const meant = nearest(name.replace(/\.ya?ml$/, '.json'), otherParts);
      if (meant) reporter.notice(`${path} is not read. Did you mean ${meant}?`);
    }
  }
}

/** These may be another program's, so they are only named. */
export function nameStrayFiles({ places: { cwd, project }, reporter }: Environment): void {
  for (const path of BESIDE_PROJECT.map((name) => join(cwd, name)).filter(isFile)) {
    reporter.notice(`${path} is not read. A project's settings go in ${join(project, 'config.yaml')}.`);
  }
}
