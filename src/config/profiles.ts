import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ErrandError } from '../core/errors.ts';
import { didYouMean } from '../core/nearest.ts';
import { packagePath } from '../core/package-root.ts';
import { isFolder } from '../core/paths.ts';
import type { Layer } from '../prompts/prompts.ts';
import type { Places } from './places.ts';

const profileRoots = ({ project, home }: Places): string[] => [
  join(project, 'profiles'),
  join(home, 'profiles'),
  packagePath('prompts'),
];

export function profileNames(places: Places): string[] {
  const inRoot = (root: string) => readdirSync(root).filter((name) => isFolder(join(root, name)));
  return [...new Set(profileRoots(places).filter(isFolder).flatMap(inRoot))].sort();
}

/** A profile's layers: a user's folder with a shipped profile's name lies over it. */
export function findProfile(name: string, places: Places): Layer[] {
  const isPath = /[\\/]|^\./.test(name);
  const named = isPath
    ? []
    : profileRoots(places)
        .map((root) => join(root, name))
        .filter(isFolder);
  const folders = named.length > 0 ? named : [resolve(places.cwd, name)].filter(isFolder);
  if (folders.length > 0) return folders.map((folder) => ({ name: `profile ${name}`, folder }));
  const known = profileNames(places);
  throw new ErrandError(
    'input',
    `There is no profile "${name}".${didYouMean(name, known)} Profiles: ${known.join(', ')}.`,
  );
}
