import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ErrandError } from '../core/errors.ts';
import { didYouMean } from '../util/nearest.ts';
import { packagePath } from '../util/package-root.ts';
import { isFolder } from '../util/paths.ts';
import type { Places } from './places.ts';

/** A folder of prompts, with the name that it is shown by. */
export interface Layer {
  name: string;
  folder: string;
  /** The folder of the layer that this one is a translation of. */
  translates?: string;
  /** For a saved variant: the folders in which each of its files takes the place of the user's own. */
  replaces?: string[];
}

const profileRoots = ({ project, home }: Places): string[] => [
  join(project, 'profiles'),
  join(home, 'profiles'),
  packagePath('prompts'),
];

export function profileNames(places: Places): string[] {
  const inRoot = (root: string) => readdirSync(root).filter((name) => isFolder(join(root, name)));
  return [...new Set(profileRoots(places).filter(isFolder).flatMap(inRoot))].sort();
}

/** The names in a value of the `profile` setting. */
export const namesIn = (lists: unknown): string[] =>
  Array.isArray(lists) ? lists.flatMap((list: string) => list.split(/\s*,\s*/)) : [];

/** Whether a folder is one of the user's or the shipped profiles, rather than one that a project brings or points to. */
export const isInstalled = (folder: string, places: Places): boolean =>
  profileRoots(places).slice(1).includes(dirname(folder));

/** A user's folder with a shipped profile's name lies over it. A path counts from `from`. */
export function profileFolders(name: string, places: Places, from = places.cwd): string[] {
  const isPath = /[\\/]|^\./.test(name);
  const named = isPath
    ? []
    : profileRoots(places)
        .map((root) => join(root, name))
        .filter(isFolder);
  return named.length > 0 ? named : [resolve(from, name)].filter(isFolder);
}

export function findProfile(name: string, places: Places, from = places.cwd): Layer[] {
  const folders = profileFolders(name, places, from);
  if (folders.length > 0) return folders.map((folder) => ({ name: `profile ${name}`, folder }));
  const known = profileNames(places);
  throw new ErrandError(
    'input',
    `There is no profile "${name}".${didYouMean(name, known)} Profiles: ${known.join(', ')}.`,
  );
}
