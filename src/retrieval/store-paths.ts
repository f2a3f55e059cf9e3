import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export const DEFAULT_STORE = 'default';
export const NO_STORE = 'none';

const memoryFolder = (home: string, name: string): string => join(home, 'memory', name);

export function storeNames(home: string): string[] {
  const folder = memoryFolder(home, '');
  return [...new Set([DEFAULT_STORE, ...(existsSync(folder) ? readdirSync(folder) : [])])];
}

/** Undefined for the store that keeps nothing. */
export const memoryPath = (home: string, name: string): string | undefined =>
  name === NO_STORE ? undefined : join(memoryFolder(home, name), 'memory.db');

/** Where a store keeps the links that it knows of each site. */
export const sitesFolder = (home: string, name: string): string | undefined =>
  name === NO_STORE ? undefined : join(memoryFolder(home, name), 'sites');

/** Where a store's behaviour rules are. The default store's are in plain sight. */
export const rulesFolder = (home: string, name: string): string =>
  name === DEFAULT_STORE ? home : memoryFolder(home, name);

export const knowledgeFolder = (home: string): string => join(home, 'knowledge');

export const knowledgePath = (home: string, name: string): string => join(knowledgeFolder(home), `${name}.db`);

/** Where a set keeps the documents that were given to it as content, with no path. */
export const documentsFolder = (home: string, name: string): string => join(home, 'documents', name);

/** The knowledge sets that a setting loads, in order. */
export const loadedSets = (names: readonly string[]): string[] =>
  names.includes(NO_STORE) ? [] : [...new Set([DEFAULT_STORE, ...names])];
