import { type Command, Option } from 'commander';
import { flagOf, kindOf } from '../config/catalog.ts';
import type { SettingGroup } from '../core/setting.ts';
import { settingInfo } from '../core/setting.ts';
import type { SettingOptions } from '../runtime/options.ts';
import { checkSettings, SETTING_GROUPS } from '../runtime/settings.ts';

const ALL_GROUPS = Object.keys(SETTING_GROUPS) as SettingGroup[];
const flagged = new WeakMap<Command, string[]>();

/** Gives a command a flag for each setting named, or in a group named. With no names: for every setting. */
export function addSettingFlags(command: Command, ...names: (SettingGroup | keyof SettingOptions)[]): Command {
  const wanted: string[] = names.length > 0 ? names : ALL_GROUPS;
  for (const group of ALL_GROUPS) {
    for (const [key, schema] of Object.entries(SETTING_GROUPS[group])) {
      if (!wanted.includes(group) && !wanted.includes(key)) continue;
      flagged.set(command, [...(flagged.get(command) ?? []), key]);
      const { help, value } = settingInfo(schema);
      const usual: unknown = schema.safeParse(undefined).data;
      const kind = kindOf(schema);
      const add = (option: Option) => command.addOption(option.helpGroup(`${group}:`));
      if (kind === 'boolean') {
        // Both forms exist, so that a flag can overrule a file; help shows the one that changes the default.
        add(new Option(flagOf(key), help).hideHelp(usual === true));
        add(new Option(flagOf(key).replace('--', '--no-'), `do not ${help}`).hideHelp(usual !== true));
      } else if (kind === 'array' || kind === 'record') {
        add(new Option(`${flagOf(key)} <${value}>`, help).argParser((item, items: string[] = []) => [...items, item]));
      } else {
        const told = usual === undefined || help.includes('(default') ? '' : ` (default: ${usual})`;
        add(new Option(`${flagOf(key)} <${value}>`, help + told));
      }
    }
  }
  return command;
}

/** The settings that were given as flags, checked. */
export function settingsFromFlags(command: Command): SettingOptions {
  const given = (flagged.get(command) ?? []).map((key) => [key, command.getOptionValue(key)]);
  return checkSettings(Object.fromEntries(given), process.cwd(), flagOf);
}
