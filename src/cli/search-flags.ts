import type { Command } from 'commander';
import { countUpTo } from './arguments.ts';
import { addSettingFlags } from './setting-flags.ts';

export interface SearchFlags {
  limit: number;
  json?: boolean;
}

export const addEmbeddingFlags = (command: Command): Command =>
  addSettingFlags(command, 'embeddings', 'embeddingsUrl', 'models', 'threads');

/** What a search of memory and one of knowledge both take. */
export const addSearch = (command: Command): Command =>
  addEmbeddingFlags(command)
    .argument('<query...>', 'any text; put -- before one that starts with a dash')
    .option('--limit <N>', 'the most results', countUpTo(50), 5)
    .option('--json', 'print JSON');
