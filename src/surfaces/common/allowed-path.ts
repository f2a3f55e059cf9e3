import { realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isFile, isInside } from '../../util/paths.ts';

function realPath(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}

/** What `path` names, if that `fits` and lies under an allowed path even once links are followed. */
export function allowedPath(path: string, allowed: readonly string[], fits = isFile): string | undefined {
  const roots = allowed.flatMap((root) => realPath(root) ?? []);
  return [process.cwd(), ...roots.map((root) => (isFile(root) ? dirname(root) : root))]
    .map((base) => realPath(resolve(base, path)))
    .find((found) => found && roots.some((root) => isInside(root, found)) && fits(found));
}
