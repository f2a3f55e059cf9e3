import type { Command } from 'commander';
import { ErrandError } from '../../core/errors.ts';
import { FORMAT_NAMES } from '../../extensions/knowledge/documents/read-document.ts';
import type { IndexReport } from '../../extensions/knowledge/knowledge-set.ts';
import {
  addKnowledge,
  listKnowledge,
  NO_DOCUMENTS,
  removeKnowledge,
  searchKnowledge,
} from '../../extensions/knowledge/manage-knowledge.ts';
import { DEFAULT_STORE } from '../../retrieval/store-paths.ts';
import { plural } from '../../util/text.ts';
import { withContext } from '../context.ts';
import { print, printJson, printTable } from '../output.ts';
import { addEmbeddingFlags, addSearch, type SearchFlags } from '../search-flags.ts';
import { addSettingFlags } from '../setting-flags.ts';

interface Flags {
  set?: string;
  json?: boolean;
}

function summaryOf({ read, unchanged, removed, skipped, others }: IndexReport): string {
  const rest = { unchanged, removed, skipped: skipped.length, 'of other kinds': others };
  const told = Object.entries(rest).flatMap(([what, count]) => (count > 0 ? [`${count} ${what}`] : []));
  return `${[`Read ${plural(read, 'file')}`, ...told].join(', ')}.`;
}

const add = (paths: string[], { set, json }: Flags, command: Command) =>
  withContext(command, async ({ setup, signal }) => {
    const report = await addKnowledge(setup, paths, signal, set);
    if (json) printJson(report);
    else print(summaryOf(report));
    if (report.read + report.unchanged + report.removed === 0) {
      throw new ErrandError('input', `Nothing was indexed. Errand reads ${FORMAT_NAMES} files.`);
    }
  });

const list = ({ set, json }: Flags, command: Command) =>
  withContext(command, ({ setup, terminal }) => {
    const files = listKnowledge(setup, set);
    if (json) return printJson(files);
    if (files.length === 0) return terminal.notice(NO_DOCUMENTS);
    const rows = files.map((file) => [file.set, `${file.passages}`, file.indexed.toLocaleString('sv'), file.path]);
    printTable([['SET', 'PASSAGES', 'INDEXED', 'FILE'], ...rows]);
  });

const search = (words: string[], { set, limit, json }: Flags & SearchFlags, command: Command) =>
  withContext(command, async ({ setup, terminal, signal }) => {
    const found = await searchKnowledge(setup, words.join(' '), { set, limit, signal });
    if (found.length === 0) terminal.notice(listKnowledge(setup, set).length > 0 ? 'Nothing matches.' : NO_DOCUMENTS);
    if (json) printJson(found.map(({ source, text, score }) => ({ source, text, score: Number(score.toFixed(4)) })));
    else for (const { source, text } of found) print(`${source}\n${text.replace(/^(?=.)/gm, '  ')}\n`);
  });

const remove = (paths: string[], { set }: Flags, command: Command) =>
  withContext(command, ({ setup }) => {
    print(`Removed ${plural(removeKnowledge(setup, paths, set), 'file')} from the index.`);
  });

export function define(command: Command): void {
  const subcommand = (name: string, summary: string, usual: string) =>
    command.command(name).description(summary).option('--set <NAME>', `the knowledge set (default: ${usual})`);
  addEmbeddingFlags(subcommand('add', 'index files and folders; with none, those added before', DEFAULT_STORE))
    .argument('[path...]', `${FORMAT_NAMES} files, or folders of them`)
    .option('--json', 'print JSON')
    .action(add);
  subcommand('list', 'list the indexed files', 'all').option('--json', 'print JSON').action(list);
  const searching = subcommand('search', 'print the best passages', 'those loaded');
  addSearch(addSettingFlags(searching, 'knowledge')).action(search);
  subcommand('remove', 'take files or folders out of the index, leaving them on disk', DEFAULT_STORE)
    .argument('<path...>')
    .action(remove);
}
