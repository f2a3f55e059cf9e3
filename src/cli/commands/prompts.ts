import { mkdirSync } from 'node:fs';
import { type Command, InvalidArgumentError } from 'commander';
import { loadCommonTokenizer } from '../../agent/count-tokens.ts';
import { isShipped } from '../../prompts/catalogue.ts';
import { diffOverride, summarise, winnerOf } from '../../prompts/describe-prompts.ts';
import { eject } from '../../prompts/eject.ts';
import type { Prompts } from '../../prompts/prompts.ts';
import { faultAt, printFault } from '../../prompts/template/fault.ts';
import { translationInUse } from '../../runtime/find-translation.ts';
import { uncheckedPrompts } from '../../runtime/open-prompts.ts';
import { findPromptFaults } from '../../runtime/prompt-faults.ts';
import { plural } from '../../util/text.ts';
import { type Context, withContext } from '../context.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, printTable } from '../output.ts';
import { addSettingFlags, settingsFromFlags } from '../setting-flags.ts';
import { define as defineImprove } from './prompts-improve.ts';
import { define as defineRender } from './prompts-render.ts';
import { coverageOf, define as defineTranslate } from './prompts-translate.ts';

/** The prompts come unchecked: these commands are how a faulty one is mended. */
const withPrompts = (command: Command, work: (prompts: Prompts, context: Context) => unknown) =>
  withContext(command, (context) => work(uncheckedPrompts(context.setup), context));

const list = (prefix = '', { json }: { json?: boolean }, command: Command) =>
  withPrompts(command, async ({ catalogue }) => {
    const countTokens = await loadCommonTokenizer();
    const names = catalogue.names().filter((name) => name.startsWith(prefix));
    const summaries = (names.length > 0 ? names : [prefix]).map((name) =>
      summarise(catalogue, winnerOf(catalogue, name), countTokens),
    );
    if (json) return printJson(summaries);
    const rows = summaries.map(({ name, layer, tokens, variables, match, untried }) => {
      const details = match ? `${untried ? '(untried) ' : ''}for ${match.join(', ')}` : variables.join(', ');
      return [name, layer, String(tokens), details];
    });
    printTable([['PROMPT', 'LAYER', 'TOKENS', 'VARIABLES'], ...rows]);
  });

const show = (name: string, _: object, command: Command) =>
  withPrompts(command, ({ catalogue }, { terminal }) => {
    const file = winnerOf(catalogue, name);
    terminal.notice(`${file.path} (${file.layer.name})`);
    for (const { path, layer } of catalogue.below(file)) terminal.notice(`Over: ${path} (${layer.name})`);
    print(file.source.text.replace(/\n$/, ''));
    const { declaration, blocks } = summarise(catalogue, file, () => 0);
    if (declaration) terminal.notice(`Variables: ${declaration}`);
    if (blocks.length > 0) terminal.notice(`Blocks: ${blocks.join(', ')}`);
  });

const check = ({ json, budget }: { json?: boolean; budget?: number }, command: Command) =>
  withPrompts(command, async (prompts, { setup, terminal }) => {
    const faults = await findPromptFaults(prompts, setup, { limit: budget });
    const errors = faults.filter(({ severity }) => severity === 'error').length;
    if (errors > 0) process.exitCode = EXIT.badInput;
    const translation = translationInUse(setup);
    const coverage = translation && coverageOf(translation);
    const advice =
      coverage && !coverage.isWhole ? ` "errand prompts translate ${translation.language}" drafts the rest.` : '';
    if (json) {
      const gap = advice
        ? [faultAt({ file: translation?.folder ?? '', text: '' }, 0, coverage?.text + advice, 'warning')]
        : [];
      return printJson([...faults, ...gap]);
    }
    for (const fault of faults) terminal.line(printFault(fault));
    const found =
      faults.length > 0 ? `${plural(errors, 'fault')}, ${plural(faults.length - errors, 'warning')}` : 'no faults';
    print(`Checked ${plural(prompts.catalogue.files().length, 'prompt file')}: ${found}.`);
    if (coverage) print(coverage.text + advice);
  });

function ejectPrompt(name: string, { block }: { block?: string }, command: Command): Promise<void> {
  // Before the settings are loaded, which refuse a folder that is not there.
  const [folder] = settingsFromFlags(command).prompts ?? [];
  if (folder) mkdirSync(folder, { recursive: true });
  return withPrompts(command, ({ catalogue }, { setup }) =>
    print(eject(catalogue, name, setup.layers[0]?.folder ?? '', block)),
  );
}

const diff = (name: string | undefined, _: object, command: Command) =>
  withPrompts(command, ({ catalogue }, { terminal }) => {
    const files = name ? [winnerOf(catalogue, name)] : catalogue.files().filter((file) => !isShipped(file));
    const changed = files.filter(({ layer }) => layer.name !== 'default');
    const diffs = changed.flatMap((file) => diffOverride(catalogue, file) || []);
    if (diffs.length > 0) print(diffs.join('\n'));
    else terminal.notice('No override changes anything.');
  });

function tokenCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number of tokens.');
  return Number(text);
}

export function define(command: Command): void {
  const subcommand = (usage: string, summary: string) =>
    addSettingFlags(command.command(usage).description(summary), 'Prompts', 'model', 'contextWindow', 'surface');
  subcommand('list [prefix]', 'list the prompts, with winning layer, tokens and variables')
    .option('--json', 'print JSON')
    .action(list);
  subcommand('show <name>', "print a prompt's source, and name its files, variables and blocks").action(show);
  defineRender(command.command('render').description('print a prompt as a run with these flags would send it'));
  addSettingFlags(
    command.command('check').description('find faults in every layer, and say how much of a language is missing'),
  )
    .option(
      '--budget <N>',
      "the most tokens for the fixed prompt (default: what the model's window allows)",
      tokenCount,
    )
    .option('--json', 'print JSON')
    .action(check);
  subcommand('eject <name>', 'copy a prompt to ./.errand/prompts, or to the --prompts folder, for editing')
    .option('--block <NAME>', 'copy only this block')
    .action(ejectPrompt);
  subcommand('diff [name]', 'show what your overrides change').action(diff);
  defineTranslate(command.command('translate').description('have a model draft the prompts that a language lacks'));
  defineImprove(command.command('improve').description('have a model propose edits, and test them on a suite'));
}
