import { lstatSync, readlinkSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

const MAX_LINKS = 40;

function statsOf(path: string, stat = statSync): Stats | undefined {
  try {
    return stat(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const isFile = (path: string): boolean => statsOf(path)?.isFile() ?? false;

export const isFolder = (path: string): boolean => statsOf(path)?.isDirectory() ?? false;

/** Whatever links lead to it. */
export function isSameFile(one: string, other: string): boolean {
  const [a, b] = [statsOf(one), statsOf(other)];
  return a && b ? a.dev === b.dev && a.ino === b.ino && a.size === b.size : resolve(one) === resolve(other);
}

/** Goes by the names alone: follow links first. A folder is inside itself. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** True of a link to nothing too. */
export const isThere = (path: string): boolean => statsOf(path, lstatSync) !== undefined;

/** Where a path leads once its links are followed, whether or not anything is there yet. */
export function destinationOf(path: string, links = 0): string {
  if (statsOf(path)) return realpathSync.native(path);
  if (dirname(path) === path) return path;
  const folder = destinationOf(dirname(path), links);
  const isLink = links < MAX_LINKS && statsOf(path, lstatSync)?.isSymbolicLink();
  return isLink ? destinationOf(resolve(folder, readlinkSync(path)), links + 1) : join(folder, basename(path));
}
