import { posix } from 'node:path';
import { nearest } from '../util/nearest.ts';

/** A misspelling within one folder, or else the same file in another. A shared folder name is no likeness. */
export function nearestPrompt(name: string, known: readonly string[]): string | undefined {
  const { dir, base } = posix.parse(name);
  const neighbours = known.filter((other) => posix.parse(other).dir === dir).map((other) => posix.basename(other));
  const misspelt = nearest(base, neighbours);
  return misspelt ? posix.join(dir, misspelt) : known.find((other) => posix.basename(other) === base);
}
