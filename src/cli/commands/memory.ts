import { type Command, InvalidArgumentError, Option } from 'commander';
import ms from 'ms';
import { ErrandError } from '../../core/errors.ts';
import {
  addMemory,
  forgetMemories,
  listMemories,
  type MemoView,
  searchMemories,
} from '../../extensions/memory/manage-memory.ts';
import { dayOf, MEMORY_KINDS } from '../../extensions/memory/memory.ts';
import { writeAtomically } from '../../util/files.ts';
import { plural } from '../../util/text.ts';
import { withContext } from '../context.ts';
import { print, printJson, printTable } from '../output.ts';
import { addEmbeddingFlags, addSearch, type SearchFlags } from '../search-flags.ts';
import { addSettingFlags } from '../setting-flags.ts';

const EXPORT_VERSION = 1;

function expiry(text: string): number {
  const span = /^\d{1,5}[smhdw]$/.test(text) ? ms(text as ms.StringValue) : undefined;
  const midnight = new Date(`${text}T00:00`).getTime();
  // A date counts to its end, and the 31st of February is no date.
  const end = dayOf(midnight) === text ? new Date(`${text}T23:59:59`).getTime() : 0;
  const time = span === undefined ? end : Date.now() + span;
  if (time > Date.now()) return time;
  throw new InvalidArgumentError('Give a span such as 12h or 30d, or a date to come, as YYYY-MM-DD.');
}

function printMemos(memos: MemoView[]): void {
  const rows = memos.map(({ id, kind, date, expires, source, site, text, advice, calls }) => [
    String(id),
    kind,
    dayOf(date),
    expires ? dayOf(expires) : '',
    site ? `${source}, ${site}` : source,
    [text, advice ?? calls?.join('; ')].filter(Boolean).join(' -> '),
  ]);
  printTable([['ID', 'KIND', 'DATE', 'EXPIRES', 'SOURCE', 'TEXT'], ...rows]);
}

const list = ({ kind, json }: { kind?: string; json?: boolean }, command: Command) =>
  withContext(command, async ({ setup, terminal }) => {
    const memos = (await listMemories(setup)).filter((memo) => !kind || memo.kind === kind);
    if (json) printJson(memos);
    else if (memos.length > 0) printMemos(memos);
    else
      terminal.notice(
        kind ? `No ${kind} is kept yet.` : 'Nothing is kept yet. Add a fact with "errand memory add TEXT".',
      );
  });

const search = (words: string[], { limit, json }: SearchFlags, command: Command) =>
  withContext(command, async ({ setup, terminal, signal }) => {
    const memos = await searchMemories(setup, words.join(' '), limit, signal);
    if (json) printJson(memos);
    else if (memos.length > 0) printMemos(memos);
    else terminal.notice('Nothing matches.');
  });

const add = (words: string[], { expires }: { expires?: number }, command: Command) =>
  withContext(command, async ({ setup, signal }) => {
    const { id, merged } = await addMemory(setup, words.join(' '), expires, signal);
    print(`Saved as ${id}${merged ? ', merged with one that said the same' : ''}.`);
  });

const forget = (ids: string[], { all }: { all?: boolean }, command: Command) =>
  withContext(command, async ({ setup }) => {
    if (!all === (ids.length === 0) || ids.some((id) => !/^\d{1,15}$/.test(id))) {
      throw new ErrandError('input', 'Give either ids, which "errand memory list" and "search" show, or --all.');
    }
    print(`Forgot ${plural(await forgetMemories(setup, all ? 'all' : ids.map(Number)), 'item')}.`);
  });

const exportAll = (file: string | undefined, _: object, command: Command) =>
  withContext(command, async ({ setup, terminal }) => {
    const entries = (await listMemories(setup)).reverse();
    const text = JSON.stringify({ version: EXPORT_VERSION, memory: setup.settings.memory, entries }, null, 2);
    if (!file) return print(text);
    writeAtomically(file, `${text}\n`, 0o600);
    terminal.notice(`Wrote ${plural(entries.length, 'item')} to ${file}.`);
  });

export function define(command: Command): void {
  const subcommand = (name: string, summary: string) =>
    addSettingFlags(command.command(name).description(summary), 'memory');
  subcommand('list', 'list facts and experience, newest first')
    .addOption(new Option('--kind <KIND>', 'only entries of this kind').choices(MEMORY_KINDS))
    .option('--json', 'print JSON')
    .action(list);
  addSearch(subcommand('search', 'print the entries that match best')).action(search);
  addEmbeddingFlags(subcommand('add', 'keep a fact for later runs'))
    .argument('<text...>')
    .option('--expires <WHEN>', 'forget it after a span such as 30d, or after a date', expiry)
    .action(add);
  subcommand('forget', 'remove entries for good').argument('[id...]').option('--all', 'empty the store').action(forget);
  subcommand('export', 'write every entry as JSON').argument('[file]', 'by default, standard output').action(exportAll);
}
