import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { ErrandError } from '../core/errors.ts';
import { scriptsNamedIn } from '../extensions/tools/mcp/named-scripts.ts';
import { destinationOf, isFile, isFolder, isInside } from '../util/paths.ts';
import { plural } from '../util/text.ts';
import type { Places } from './places.ts';
import { isInstalled, namesIn, profileFolders } from './profiles.ts';
import { type SettingValues, settingsFromFile } from './setting-source.ts';
import { infoOf } from './settings.ts';
import { settingsFileIn } from './settings-file.ts';

const MAX_FOLDERS = 5000;

/** Something that the user can trust: what it is called, and a hash of what it is now. */
export type Item = [label: string, hash: string];

export const hash = (content: string | Buffer): string => createHash('sha256').update(content).digest('hex');

const labelOf = (path: string, { project }: Places): string => relative(project, path).split(sep).join('/');

export const isGuard = (key: string): boolean =>
  typeof infoOf(key).can === 'function' || infoOf(key).can === 'add profiles';

export const settingItem = (file: string, key: string, value: unknown, places: Places): Item => [
  `${labelOf(file, places)}: ${key}`,
  hash(JSON.stringify(value)),
];

export const leavesProject = (path: string, { cwd }: Places): boolean =>
  !isInside(destinationOf(cwd), destinationOf(path));

/** Paths in the files under `.errand` count from the working folder, and those in any other from its own. */
export const settingsAt = (file: string, { project, cwd }: Places): SettingValues =>
  settingsFromFile(file, isInside(project, file) ? cwd : dirname(file));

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
function filesBehind(key: string, value: string, places: Places): string[] {
  const { can, path } = infoOf(key);
  if (key === 'mcpConfig') return isFile(value) ? [value, ...scriptsNamedIn(value, places.cwd)] : [];
  if (path) return can === 'run programs' || can === 'use keys' ? filesAt(value) : [];
  // An installed program is updated without the project's doing.
  const program = resolve(places.cwd, value);
  return can === 'run programs' && isInside(places.cwd, program) && isFile(program) ? [program] : [];
}

/** The profiles that the project holds, and the other folders that its settings name as profiles. */
function profilesOf(config: string, places: Places): string[] {
  const root = join(places.project, 'profiles');
  const held = isFolder(root) ? readdirSync(root).sort() : [];
  const named = namesIn(settingsAt(config, places).profile).flatMap((name) => profileFolders(name, places));
  const all = [...held.map((name) => join(root, name)), ...named.filter((folder) => !isInstalled(folder, places))];
  return [...new Set(all)].filter(isFolder);
}

/**
 * All that the project names, however indirectly, and that counts only when trusted. `powers` are trusted together.
 * Each of the `guards` is trusted by itself, since a change to one that only tightens it needs no trust.
 */
export function projectItems(places: Places): { powers: Item[]; guards: Item[] } {
  const { project, cwd } = places;
  const config = settingsFileIn(project, 'config');
  const profiles = profilesOf(config, places);
  const settings = [config, ...profiles.map((folder) => settingsFileIn(folder, 'profile'))].flatMap((file) =>
    Object.entries(settingsAt(file, places)).map(([key, value]) => ({ ...infoOf(key), file, key, value })),
  );
  const itemOf = ({ file, key, value }: (typeof settings)[number]) => settingItem(file, key, value, places);
  const valuesOf = ({ value }: { value: unknown }) => [value].flat().map(String);
  const guards = settings.filter(({ key }) => isGuard(key));
  const powers = settings.filter((one) => !isGuard(one.key) && one.can !== 'tune' && one.can !== 'add prompts');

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
    ...filesBehind('instruments', join(project, 'instruments'), places),
    ...filesBehind('mcpConfig', join(project, 'mcp.json'), places),
    ...powers.flatMap((one) => valuesOf(one).flatMap((value) => filesBehind(one.key, value, places))),
  ]);
  return {
    powers: [
      ...powers.map(itemOf),
      ...[...ways].map((path): Item => [`${labelOf(path, places)}, which is ${destinationOf(path)}`, '']),
      ...[...files].map((path): Item => [labelOf(path, places), hash(readFileSync(path))]),
    ],
    guards: guards.map(itemOf),
  };
}
