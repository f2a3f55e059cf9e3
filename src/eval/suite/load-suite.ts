import { basename, dirname, resolve } from 'node:path';
import { ErrandError, errorText } from '../../core/errors.ts';
import type { SettingOptions } from '../../runtime/options.ts';
import { checkSettings } from '../../runtime/settings.ts';
import { readScript, requireValues, type Script } from '../../scripts/script/script.ts';
import { digest } from '../../util/digest.ts';
import { didYouMean } from '../../util/nearest.ts';
import { explainIssues, type FieldFault, wordIssue } from './explain-issues.ts';
import { findFaults, nameOf } from './find-faults.ts';
import { type FieldPath, readSource, type SuiteSource } from './read-source.ts';
import { suiteFileSchema, suiteModuleSchema, type Variables, type WrittenSuite, type WrittenTask } from './schema.ts';

const MAX_FAULTS_SHOWN = 10;
const USUAL_TIMEOUT_SECONDS = 120;
const USUAL_CLOCK = '2026-01-15T09:00';

export interface Task extends Omit<WrittenTask, 'name' | 'as' | 'settings' | 'script'> {
  name: string;
  script?: Script | undefined;
  settings: SettingOptions;
  /** Changes whenever the task may have. */
  fingerprint: string;
}

export interface Suite extends Pick<WrittenSuite, 'url' | 'concurrency' | 'setup' | 'reset' | 'teardown' | 'server'> {
  name: string;
  path: string;
  vars: Variables;
  settings: SettingOptions;
  repeats: number;
  clock: Date;
  timeout: number;
  tasks: Task[];
}

function refuse({ locate }: SuiteSource, faults: FieldFault[]): never {
  const lines = faults.slice(0, MAX_FAULTS_SHOWN).map(({ path, text }) => `${locate(path)}: ${text}`);
  if (faults.length > lines.length) lines.push(`And ${faults.length - lines.length} more.`);
  throw new ErrandError('input', lines.join('\n'));
}

/** With no zone a time is local, so that prompts read the same everywhere. */
function clockOf({ clock = USUAL_CLOCK }: WrittenSuite, source: SuiteSource): Date {
  if (clock === 'today') return new Date(new Date().setHours(12, 0, 0, 0));
  const time = new Date(clock.length === 10 ? `${clock}T12:00` : clock);
  if (/^\d{4}-\d\d-\d\d/.test(clock) && !Number.isNaN(time.getTime())) return time;
  return refuse(source, [{ path: ['clock'], text: 'expected "today" or a time such as 2026-03-01T09:00.' }]);
}

function variablesOf({ vars = {} }: WrittenSuite, given: Variables, file: string): Variables {
  const known = [...new Set([...Object.keys(vars), 'port'])];
  const stray = Object.keys(given).find((name) => !known.includes(name));
  if (stray) {
    const advice = didYouMean(stray, known) || ` It has: ${known.join(', ')}.`;
    throw new ErrandError('input', `--var ${stray}: ${file} has no such variable.${advice}`);
  }
  const own = Object.entries(vars).flatMap(([name, value]) => (value === null ? [] : [[name, String(value)]]));
  return { ...Object.fromEntries(own), ...given };
}

/** Reads and checks a suite. `given` overrides its variables. */
export async function loadSuite(file: string, given: Variables, cwd: string): Promise<Suite> {
  const path = resolve(cwd, file);
  const source = await readSource(path, file, given);
  const schema = source.code === undefined ? suiteFileSchema : suiteModuleSchema;
  const parsed = schema.safeParse(source.value ?? {}, { error: wordIssue });
  if (!parsed.success) refuse(source, explainIssues(parsed.error.issues));
  const written: WrittenSuite = parsed.data;
  const vars = variablesOf(written, given, file);
  const faults = findFaults(written, vars);
  if (faults.length > 0) refuse(source, faults);

  const settingsOf = ({ as, settings = {} }: WrittenSuite | WrittenTask, under: FieldPath): SettingOptions => ({
    ...checkSettings(settings, dirname(path), (key) => source.locate([...under, 'settings', key])),
    ...checkSettings({ as }, dirname(path), (key) => source.locate([...under, key])),
  });
  const scriptOf = ({ script: name, set = {} }: WrittenTask, index: number): Script | undefined => {
    try {
      return name ? requireValues(readScript(resolve(dirname(path), name)), Object.keys(set)) : undefined;
    } catch (error) {
      return refuse(source, [{ path: ['tasks', index, 'script'], text: `cannot be used. ${errorText(error)}` }]);
    }
  };
  const { tasks, repeats = 1, concurrency, timeout = USUAL_TIMEOUT_SECONDS, ...rest } = written;
  const clock = clockOf(written, source);
  const common = digest([rest, vars, source.code]);
  return {
    ...rest,
    name: written.name ?? basename(path).replace(/\.\w+$/, ''),
    path,
    vars,
    settings: settingsOf(written, []),
    repeats,
    concurrency,
    clock,
    timeout,
    tasks: tasks.map((task, index) => {
      const script = scriptOf(task, index);
      const fingerprint = digest([common, task, ...(script ? [script.source] : [])]).slice(0, 16);
      return { ...task, script, name: nameOf(task), settings: settingsOf(task, ['tasks', index]), fingerprint };
    }),
  };
}
