import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readerFor } from './read-document.ts';

const isPassedOver = (name: string): boolean => /^(\.|~\$|node_modules$)/.test(name);

/** The files that were named, and those of a readable kind in the folders that were. Links are followed once. */
export function findDocuments(roots: string[], skip: (path: string, error: unknown) => void) {
  const files: string[] = [];
  const seen = new Set<string>();
  const others: string[] = [];
  const visit = (path: string, named: boolean): void => {
    try {
      const real = realpathSync(path);
      if (seen.has(real)) return;
      seen.add(real);
      if (statSync(path).isDirectory()) {
        for (const name of readdirSync(path).sort()) if (!isPassedOver(name)) visit(join(path, name), false);
      } else if (named || readerFor(path)) files.push(path);
      else others.push(path);
    } catch (error) {
      skip(path, error);
    }
  };
  for (const root of roots) visit(root, true);
  return { files, others };
}
