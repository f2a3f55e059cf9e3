import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../util/files.ts';

const MAX_DEPTH = 3;
const MAX_ENTRIES = 5000;
const MAX_BYTES = 2 ** 20;
const LISTS_TASKS = /^tasks:|"tasks"\s*:/m;

/** Whatever cannot be read is no suggestion. */
function orNone<Item>(work: () => Item[]): Item[] {
  try {
    return work();
  } catch {
    return [];
  }
}

/** Files near the top of a folder that look like suites, as relative paths. It only suggests, so it gives up early. */
export function findSuites(root: string): string[] {
  const folders = [{ path: '', depth: 0 }];
  const found: string[] = [];
  let seen = 0;
  for (const { path: folder, depth } of folders) {
    for (const entry of orNone(() => readdirSync(join(root, folder), { withFileTypes: true }))) {
      if (++seen > MAX_ENTRIES) return found;
      const path = join(folder, entry.name);
      if (/^(\.(?!errand$)|node_modules$)/.test(entry.name)) continue;
      if (entry.isDirectory() && depth < MAX_DEPTH) folders.push({ path, depth: depth + 1 });
      if (!entry.isFile() || !/(?<!\.schema)\.(ya?ml|json)$/.test(path)) continue;
      found.push(...orNone(() => (LISTS_TASKS.test(readText(join(root, path), MAX_BYTES)) ? [path] : [])));
    }
  }
  return found;
}
