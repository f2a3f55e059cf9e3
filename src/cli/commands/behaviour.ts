import type { Command } from 'commander';
import type { Behaviour } from '../../extensions/behaviour/behaviour.ts';
import { openBehaviour } from '../../extensions/behaviour/extension.ts';
import { behaviourMergeRole } from '../../extensions/behaviour/merge-rule.ts';
import { printRules } from '../../extensions/behaviour/rules-in-force.ts';
import type { Prompts } from '../../prompts/prompts.ts';
import { openPrompts } from '../../runtime/open-prompts.ts';
import { rolesOutsideRuns } from '../../runtime/roles-outside-runs.ts';
import { type Context, withContext } from '../context.ts';
import { print, printJson, printTable } from '../output.ts';
import { addSettingFlags } from '../setting-flags.ts';

const withRules = (command: Command, work: (rules: Behaviour, context: Context, prompts: Prompts) => unknown) =>
  withContext(command, async (context) => {
    const { resources, setup } = context;
    const prompts = await openPrompts(resources, setup);
    await work(
      openBehaviour({ places: resources.environment.places, settings: setup.settings, prompts }),
      context,
      prompts,
    );
  });

interface AddFlags {
  asIs?: boolean;
  replace?: string[];
  dryRun?: boolean;
}

function add(words: string[], { asIs, replace, dryRun }: AddFlags, command: Command) {
  return withRules(command, async (rules, { resources, setup, terminal, signal }, prompts) => {
    const merge = replace ?? (asIs ? [] : rolesOutsideRuns(resources, setup, prompts)(behaviourMergeRole));
    const proposal = await rules.propose(words.join(' '), merge, signal);
    if (!proposal.diff) return terminal.notice('That rule is there already.');
    if (!dryRun) rules.accept(proposal);
    print(proposal.diff);
    terminal.notice(dryRun ? 'Nothing is saved.' : `Saved in ${rules.path}. "errand behaviour undo" takes it back.`);
  });
}

const show = (_: object, command: Command) =>
  withRules(command, (rules, { terminal, setup: { settings, environment } }, prompts) => {
    const [file] = prompts.catalogue.versions('behaviour');
    terminal.notice(`From ${file?.path}${rules.saved() === undefined ? '' : `, and then ${rules.path}`}`);
    print(printRules({ places: environment.places, settings, prompts }).trimEnd());
  });

const undo = (_: object, command: Command) =>
  withRules(command, async (rules, { terminal }) => {
    const { rule, diff } = await rules.undo();
    if (diff) print(diff);
    terminal.notice(`Took back: ${rule}`);
  });

const history = ({ json }: { json?: boolean }, command: Command) =>
  withRules(command, (rules, { terminal }) => {
    const changes = rules.history().reverse();
    if (json) printJson(changes.map(({ time, rule }) => ({ time, rule })));
    else if (changes.length === 0) terminal.notice('No rule has been added yet.');
    else printTable(changes.map(({ time, rule }) => [new Date(time).toLocaleString('sv'), rule]));
  });

export function define(command: Command): void {
  const subcommand = (name: string, summary: string) =>
    addSettingFlags(
      command.command(name, { isDefault: name === 'show' }).description(summary),
      'memory',
      'prompts',
      'profile',
    );
  addSettingFlags(subcommand('add', 'have a model merge a rule in, and show what changed'), 'Model', 'modelFor')
    .argument('<rule...>', 'the rule, in plain language')
    .option('--as-is', 'add it beside the others, without a model')
    .option(
      '--replace <WORDS>',
      'put it in place of the saved rule that holds these words, without a model',
      (one, all: string[] = []) => [...all, one],
    )
    .option('--dry-run', 'show the change, but do not save it')
    .action(add);
  subcommand('show', 'print the rules in force').action(show);
  subcommand('undo', 'take back the last rule that was added').action(undo);
  subcommand('history', 'list the rules that were added, newest first').option('--json', 'print JSON').action(history);
}
