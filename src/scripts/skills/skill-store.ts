import { readdirSync, rmSync } from 'node:fs';
import { basename, join, parse, resolve } from 'node:path';
import type { Environment } from '../../config/environment.ts';
import { storeName } from '../../config/store-name.ts';
import { HOW_TO_TRUST, isTrusted } from '../../config/trust.ts';
import { ErrandError, errorText } from '../../core/errors.ts';
import { namesUsed } from '../../core/placeholders.ts';
import { readJournal } from '../../runs/journal.ts';
import { findRun } from '../../runs/list-runs.ts';
import { readText, writeAtomically } from '../../util/files.ts';
import { didYouMean } from '../../util/nearest.ts';
import { isFolder, isThere } from '../../util/paths.ts';
import { exportRun } from '../export/export-run.ts';
import { cutAt } from '../export/names.ts';
import { parseScript, readScript, SCRIPT_VERSION, type Script, valuesOf } from '../script/script.ts';
import { asSkill, type KeptScript, type Skill } from './skill.ts';
import { skillFolders } from './skill-folders.ts';

const MAX_SKILLS = 1000;

export interface KeepOptions {
  /** By default the file's name, or the first words of the task. */
  name?: string | undefined;
  /** The job in words, with the script's own values or with `{{ parameter }}`. By default, the script's own task. */
  task?: string | undefined;
  /** For a run: names for the values that are to be parameters. */
  values?: Record<string, string> | undefined;
  /** Takes the place of a skill of that name. */
  replace?: boolean | undefined;
}

const withoutScript = ({ script: _script, ...skill }: KeptScript): Skill => skill;

function skillsIn(folder: string, { reporter }: Environment): KeptScript[] {
  const files = readdirSync(folder).filter((file) => file.endsWith('.py'));
  if (files.length > MAX_SKILLS)
    throw new ErrandError('input', `${folder} is over the limit of ${MAX_SKILLS.toLocaleString('en')} skills.`);
  return files.sort().flatMap((file) => {
    const path = join(folder, file);
    try {
      return asSkill(basename(file, '.py'), path, readScript(path));
    } catch (error) {
      reporter.notice(`Ignoring a skill. ${errorText(error)}`);
      return [];
    }
  });
}

/** The project's skills, if it is trusted as it is now, and the user's. The project's wins a name. */
export function readSkills(environment: Environment): KeptScript[] {
  const { project, home } = skillFolders(environment.places);
  const isRefused = isFolder(project) && !isTrusted(environment);
  if (isRefused) environment.reporter.notice(`Ignoring ${project}. ${HOW_TO_TRUST}`);
  const folders = [...new Set(isRefused ? [home] : [home, project])].filter(isFolder);
  const all = folders.flatMap((folder) => skillsIn(folder, environment));
  return [...new Map(all.map((skill) => [skill.name, skill])).values()];
}

export const listSkills = (environment: Environment): Skill[] => readSkills(environment).map(withoutScript);

function scriptOf(what: string, values: KeepOptions['values'], { places }: Environment): Script {
  const path = resolve(places.cwd, what);
  if (/[./\\]/.test(what) || isThere(path)) {
    if (values) throw new ErrandError('input', '--set names the values of a run. A script has its parameters already.');
    return parseScript(readText(path), path);
  }
  const events = readJournal(places.home, findRun(places.home, what));
  const last = events.at(-1);
  if (last?.type !== 'ended' || last.result.status !== 'done')
    throw new ErrandError('input', `Run ${what} did not end "done", so there is no job to keep.`);
  return parseScript(exportRun(events, values));
}

/** The script under a header that has its version, and this task with a placeholder for each value. */
function withTask(script: Script, task: string | undefined): Script {
  const values = Object.entries(valuesOf(script)).map(([name, value]) => ({ name, value }));
  const words = task?.replace(/\s+/g, ' ').trim();
  const parts = words && namesUsed(words).length === 0 ? cutAt(words, values) : [words ?? ''];
  const template = parts.map((part) => (typeof part === 'string' ? part : `{{ ${part.name} }}`)).join('');
  const stale = template ? /^#\s*(errand-script|task)\s*:/ : /^#\s*errand-script\s*:/;
  const lines = script.source.split('\n').filter((line) => !stale.test(line));
  const quoted = template.startsWith('"') ? JSON.stringify(template) : template;
  const header = [`# errand-script: ${SCRIPT_VERSION}`, ...(template ? [`# task: ${quoted}`] : [])];
  return parseScript([...header, ...lines].join('\n'), script.path);
}

function nameFor({ path, task = '' }: Script): string {
  const words = task.replace(/\{\{.*?\}\}/g, ' ').match(/[\p{L}\p{N}]+/gu) ?? ['skill'];
  const name = path ? parse(path).name.replace(/[^\p{L}\p{N}_.@-]+/gu, '-') : words.slice(0, 4).join('-').toLowerCase();
  return name.slice(0, 64);
}

function pathOf(name: string, { places }: Environment): string {
  const [issue] = storeName.safeParse(name).error?.issues ?? [];
  if (issue) throw new ErrandError('input', `"${name}" cannot name a skill: ${issue.message}.`);
  return join(skillFolders(places).home, `${name}.py`);
}

/** Keeps a copy of a script, or the export of a run. Later changes to the original do not reach it. */
export function keepSkill(environment: Environment, what: string, options: KeepOptions = {}): Skill {
  const script = withTask(scriptOf(what, options.values, environment), options.task);
  const name = options.name ?? nameFor(script);
  const skill = asSkill(name, pathOf(name, environment), script);
  if (isThere(skill.path) && !options.replace && readText(skill.path) !== script.source) {
    const advice = 'Give this one another with --name, or pass --replace.';
    throw new ErrandError('input', `There is already a skill of the name "${name}". ${advice}`);
  }
  writeAtomically(skill.path, script.source, 0o600);
  return withoutScript(skill);
}

export function removeSkill(environment: Environment, name: string): void {
  const path = pathOf(name, environment);
  if (isThere(path)) {
    rmSync(path);
    return;
  }
  const skills = readSkills(environment);
  const projects = skills.find((skill) => skill.name === name);
  const names = skills.map((skill) => skill.name);
  throw new ErrandError(
    'input',
    projects
      ? `"${name}" is the project's. Delete ${projects.path} to remove it.`
      : `There is no skill "${name}".${didYouMean(name, names)}`,
  );
}
