import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { ErrandError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import { clientBriefing } from '../../runtime/known-actions.ts';
import { openPrompts } from '../../runtime/open-prompts.ts';
import { digest } from '../../util/digest.ts';
import { readText, writeAtomically } from '../../util/files.ts';
import { type Context, withContext } from '../context.ts';
import { print } from '../output.ts';
import { addSettingFlags } from '../setting-flags.ts';

/** Claude Code reads the first. Codex, Cursor, Copilot and Gemini CLI read the second. */
const FOLDERS = ['.claude/skills', '.agents/skills'];

/** The last line holds a digest of the rest, by which a later install knows that nobody has edited the file. */
const stamped = (text: string): string => `${text}\n\n<!-- errand ${digest(text).slice(0, 12)} -->\n`;
const isUnedited = (file: string): boolean => stamped(file.replace(/\n\n<!-- errand \w+ -->\n$/, '')) === file;

async function skillText({ resources, setup }: Context): Promise<string> {
  return (await openPrompts(resources, setup)).render(message('mcp/skill', await clientBriefing(setup)));
}

function install(text: string, flags: { global?: boolean; dir?: string; force?: boolean }): void {
  const folders = flags.dir ? [flags.dir] : FOLDERS.map((folder) => join(flags.global ? homedir() : '.', folder));
  const files = folders.map((folder) => resolve(folder, 'errand', 'SKILL.md'));
  const edited = files.find((file) => existsSync(file) && !isUnedited(readText(file)));
  if (edited && !flags.force) throw new ErrandError('input', `${edited} has been edited. Add --force to replace it.`);
  for (const file of files) {
    writeAtomically(file, stamped(text));
    print(file);
  }
}

export function define(command: Command): void {
  const subcommand = (name: string, description: string, work: (text: string, flags: object) => void) => {
    const one = addSettingFlags(command.command(name).description(description), 'surface', 'prompts');
    return one.action((flags) => withContext(one, async (context) => work(await skillText(context), flags)));
  };
  subcommand('install', 'write SKILL.md where coding agents look for one', install)
    .option('--global', 'for all your projects, not only this one')
    .option('--dir <DIR>', 'into this folder of skills instead')
    .option('--force', 'replace a file that has been edited');
  subcommand('show', 'print it', print);
}
