import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { ErrandError } from '../core/errors.ts';
import type { SettingInfo } from '../core/setting.ts';
import { digest, sha256 } from '../util/digest.ts';
import { destinationOf, isFile, isFolder, isInside } from '../util/paths.ts';
import { plural } from '../util/text.ts';
import type { SettingValues } from './catalog.ts';
import type { Project } from './environment.ts';
import type { Places } from './places.ts';
import { isInstalled, namesIn, profileFolders } from './profiles.ts';
import { settingsFromFile } from './setting-source.ts';
import { settingsFileIn } from './settings-file.ts';

const MAX_FOLDERS = 5000;

/** Something that the user can trust: what it is called, and a hash of what it is now. */
export type Item = [label: string, hash: string];

const labelOf = (path: string, { project }: Places): string => relative(project, path).split(sep).join('/');

export const isGuard = ({ can }: SettingInfo): boolean => typeof can === 'function' || can === 'add profiles';

export const settingItem = (file: string, key: string, value: unknown, places: Places): Item => [
  `${labelOf(file, places)}: ${key}`,
  digest(value),
];

export const leavesProject = (path: string, { cwd }: Places): boolean =>
  !isInside(destinationOf(cwd), destinationOf(path));

/** Paths in the files under `.errand` count from the working folder, and those in any other from its own. */
export const settingsAt = (file: string, { places: { project, cwd }, catalog }: Project): SettingValues =>
  settingsFromFile(catalog, file, isInside(project, file) ? cwd : dirname(file));

/** A file, or all the files in a folder. Links are followed, each folder once. */
function filesAt(path: string, seen = new Set<string>()): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  if (seen.has(realpathSync(path))) return [];
  if (seen.add(realpathSync(path)).size > MAX_FOLDERS) {
    throw new ErrandError('input', `Too much to trust: ${[...seen][0]} holds over ${plural(MAX_FOLDERS, 'folder')}.`);
  }
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesAt(join(path, name), seen));
}

/** The files whose content decides what a setting runs, or whom it believes. */
function filesBehind({ can, path, filesBehind: own }: SettingInfo, value: string, places: Places): string[] {
  if (own) return own(value, places.cwd);
  if (path) return can === 'run programs' || can === 'use keys' ? filesAt(value) : [];
  // An installed program is updated without the project's doing.
  const program = resolve(places.cwd, value);
  return can === 'run programs' && isInside(places.cwd, program) && isFile(program) ? [program] : [];
}

/** The profiles that the project holds, and the other folders that its settings name as profiles. */
function profilesOf(config: SettingValues, places: Places): string[] {
  const root = join(places.project, 'profiles');
  const held = isFolder(root) ? readdirSync(root).sort() : [];
  const named = namesIn(config.profile).flatMap((name) => profileFolders(name, places));
  const all = [...held.map((name) => join(root, name)), ...named.filter((folder) => !isInstalled(folder, places))];
  return [...new Set(all)].filter(isFolder);
}

/**
 * All that the project names, however indirectly, and that counts only when trusted. `powers` are trusted together.
 * Each of the `guards` is trusted by itself, since a change to one that only tightens it needs no trust.
 */
export function projectItems({ places, catalog }: Project): { powers: Item[]; guards: Item[] } {
  const { project, cwd } = places;
  const config = settingsFileIn(project, 'config');
  const profiles = profilesOf(settingsAt(config, { places, catalog }), places);
  const settings = [config, ...profiles.map((folder) => settingsFileIn(folder, 'profile'))].flatMap((file) =>
    Object.entries(settingsAt(file, { places, catalog })).map(([key, given]) => ({
      ...catalog.infoOf(key),
      file,
      key,
      given,
    })),
  );
  const itemOf = ({ file, key, given }: (typeof settings)[number]) => settingItem(file, key, given, places);
  const valuesOf = ({ given }: { given: unknown }) => [given].flat().map(String);
  const guards = settings.filter(isGuard);
  const powers = settings.filter((one) => !isGuard(one) && one.can !== 'tune' && one.can !== 'add prompts');

  const prompts = [
    join(project, 'prompts'),
    ...profiles,
    ...settings.filter(({ can }) => can === 'add prompts').flatMap(valuesOf),
  ];
  const linked = powers
    .flatMap((one) => (one.path ? valuesOf(one) : []))
    .filter((path) => destinationOf(path) !== resolve(destinationOf(cwd), relative(cwd, path)));
  const ways = new Set([...prompts.filter((folder) => isFolder(folder) && leavesProject(folder, places)), ...linked]);
  const files = new Set([
    ...catalog.infos.flatMap((one) =>
      one.projectPath ? filesBehind(one, join(project, one.projectPath), places) : [],
    ),
    ...powers.flatMap((one) => valuesOf(one).flatMap((value) => filesBehind(one, value, places))),
  ]);
  return {
    powers: [
      ...powers.map(itemOf),
      ...[...ways].map((path): Item => [`${labelOf(path, places)}, which is ${destinationOf(path)}`, '']),
      ...[...files].map((path): Item => [labelOf(path, places), sha256(readFileSync(path))]),
    ],
    guards: guards.map(itemOf),
  };
}
