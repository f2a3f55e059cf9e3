import { Command } from 'commander';
import { COMMANDS } from '../../src/cli/commands.ts';
import { flagOf } from '../../src/config/catalog.ts';
import { signatureOf } from '../../src/core/action.ts';
import { message } from '../../src/core/message.ts';
import { settingInfo } from '../../src/core/setting.ts';
import { Prompts } from '../../src/prompts/prompts.ts';
import { knownActions } from '../../src/runtime/known-actions.ts';
import { CATALOG, SETTING_GROUPS } from '../../src/runtime/settings.ts';
import { errand, ROOT } from '../support/cli.ts';

const code = (text) => `\`${text}\``;
const cell = (text) => String(text).trim().replace(/\s+/g, ' ').replaceAll('|', '\\|');
const table = (head, rows) =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.map(cell).join(' | ')} |`).join('\n');
const page = (title, ...parts) =>
  `${[`# ${title}`, '<!-- Written by `npm run docs`. -->', ...parts.flat(Infinity).filter(Boolean)].join('\n\n')}\n`;

const SETTING_OF_FLAG = new Map([...CATALOG.schemas.keys()].map((key) => [flagOf(key), key]));

const isSetting = ({ helpGroupHeading }) => helpGroupHeading?.slice(0, -1) in SETTING_GROUPS;

function settingFlagsOf(command) {
  const taken = new Set(command.options.filter(isSetting).map(({ long }) => SETTING_OF_FLAG.get(long)));
  const groups = Object.entries(SETTING_GROUPS).map(([group, shape]) => [group, Object.keys(shape)]);
  const lacking = [...CATALOG.schemas.keys()].filter((key) => !taken.has(key)).map((key) => code(flagOf(key)));
  if (lacking.length < taken.size)
    return `Takes every [setting](settings.md)${lacking[0] ? ` but ${lacking.join(', ')}` : ''}.`;
  const listed = groups.flatMap(([group, keys]) =>
    keys.every((key) => taken.has(key))
      ? `the [${group}](settings.md#${group.toLowerCase().replaceAll(' ', '-')}) settings`
      : keys.filter((key) => taken.has(key)).map((key) => code(flagOf(key))),
  );
  return listed.length > 0 && `Takes ${listed.join(', ')}.`;
}

function describeCommand(command, path) {
  const usage = command.registeredArguments.map((argument) => {
    const name = argument.name().toUpperCase() + (argument.variadic ? '…' : '');
    return argument.required ? name : `[${name}]`;
  });
  const own = command.options.filter((option) => !option.hidden && !isSetting(option));
  return [
    `${'#'.repeat(path.length)} ${code([...path, ...usage].join(' '))}`,
    `${command.description().replace(/^./, (letter) => letter.toUpperCase())}.`,
    settingFlagsOf(command),
    own.length > 0 &&
      table(
        ['Flag', 'Meaning'],
        own.map(({ flags, description }) => [code(flags), description]),
      ),
    command.commands.map((inner) => describeCommand(inner, [...path, inner.name()])),
  ];
}

async function commands() {
  const sections = [];
  for (const [name, { summary, load }] of Object.entries(COMMANDS)) {
    const command = new Command(name).description(summary);
    (await load()).define(command);
    sections.push(describeCommand(command, ['errand', name]));
  }
  return page('Commands', sections);
}

function settings() {
  const markOf = (can) => (can === 'tune' ? '' : typeof can === 'function' || can.startsWith('add') ? ' ‡' : ' †');
  const rowOf = ([key, schema]) => {
    const { help, value, can } = settingInfo(schema);
    const usual = schema.safeParse(undefined).data;
    const shown = typeof usual === 'object' ? Object.values(usual).join(', ') : String(usual ?? '');
    const flag = value ? `${flagOf(key)} ${value}` : usual ? flagOf(key).replace('--', '--no-') : flagOf(key);
    return [code(key) + markOf(can), code(flag), shown, help];
  };
  return page(
    'Settings',
    '[Running a task](../running.md#settings) says how each is given. † marks those that a project file may set only after [`errand trust`](../security.md#trusting-a-project), and ‡ those that count only in part until then.',
    Object.entries(SETTING_GROUPS).map(([group, shape]) => [
      `## ${group}`,
      table(['Key', 'Flag', 'Default', 'Meaning'], Object.entries(shape).map(rowOf)),
    ]),
  );
}

async function calls() {
  const texts = new Prompts([{ name: 'default', folder: `${ROOT}prompts/default` }]);
  const surfaces = ['browser', 'android', 'desktop'];
  const everywhere = new Set((await knownActions([])).map(({ name }) => name));
  const offered = await Promise.all(surfaces.map((surface) => knownActions([surface])));
  const distinct = new Map(offered.flat().map((action) => [action.name, action]));
  const rows = [...distinct.values()].map((action) => {
    const where = surfaces.filter((_, index) => offered[index].some(({ name }) => name === action.name));
    const place = everywhere.has(action.name) ? 'agent' : where.length === surfaces.length ? 'all' : where.join(', ');
    return [code(signatureOf(action)), place, texts.render(message(`actions/${action.name}`))];
  });
  return page(
    'Calls',
    'Arguments are Python literals. Wherever an id goes, `control(role, name, near?)` may stand. A call of the `agent` exists only while its extension is on. Each description is what a model reads: the prompt `actions/NAME`.',
    table(['Call', 'Where', 'Description'], rows),
  );
}

async function prompts() {
  const { stdout } = await errand(['prompts', 'list', '--json', '--profile', 'default']);
  const rowOf = ({ name, file, variables, blocks }) => [
    `[${name}](../../${file.slice(ROOT.length)})`,
    variables.join(', '),
    blocks.join(', '),
  ];
  return page(
    'Prompt files',
    'Any of them can be [overridden](../prompts.md), whole or by block. A file that another includes sees that one’s variables. `errand prompts show NAME` gives their types.',
    table(['Prompt', 'Variables', 'Blocks'], JSON.parse(stdout).map(rowOf)),
  );
}

export const REFERENCE_PAGES = { commands, settings, calls, prompts };
