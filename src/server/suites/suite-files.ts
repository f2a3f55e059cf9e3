import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Document, isMap, isSeq, parseDocument, type YAMLMap } from 'yaml';
import { z } from 'zod';
import { leavesProject } from '../../config/project-items.ts';
import { explainIssues, type FieldFault, wordIssue } from '../../eval/suite/explain-issues.ts';
import { findFaults } from '../../eval/suite/find-faults.ts';
import { loadSuite } from '../../eval/suite/load-suite.ts';
import { suiteFileSchema } from '../../eval/suite/schema.ts';
import { summariseRun } from '../../runs/list-runs.ts';
import { digest } from '../../util/digest.ts';
import { readText, writeAtomically } from '../../util/files.ts';
import { isFile, isFolder } from '../../util/paths.ts';
import { shorten } from '../../util/text.ts';
import { Refusal } from '../refusal.ts';
import { runId } from '../schemas.ts';
import type { Services } from '../services.ts';
import { CHECKED_FIELDS, check, checksOf, fieldOf } from './checks.ts';
import { taskSettingsOf } from './task-from-run.ts';

/** Only text comes from a request. Settings come from the run, and commands only from the file itself. */
export const editedTask = z.object({
  index: z.int().min(0).optional().describe("its place in the file as it was read; the task's other fields stay"),
  run: runId.optional().describe('the run whose settings a new task takes'),
  task: z.string().trim().max(100_000),
  url: z.string().trim().max(10_000).optional(),
  checks: z.array(check).max(100),
});

type EditedTask = z.output<typeof editedTask>;

const folderOf = ({ resources }: Services): string => join(resources.environment.places.project, 'suites');

export function suiteNames(services: Services): string[] {
  const files = isFolder(folderOf(services)) ? readdirSync(folderOf(services)) : [];
  return files.flatMap((file) => /^(.+)\.yaml$/.exec(file)?.[1] ?? []).sort();
}

/** A suite's file, its path from the server's folder, and its text if it exists. */
export function suiteFile(services: Services, name: string) {
  const { places } = services.resources.environment;
  const path = join(folderOf(services), `${name}.yaml`);
  if (leavesProject(path, places)) throw new Refusal(400, `${path} leads outside the server’s folder.`);
  const text = isFile(path) ? readText(path) : undefined;
  return { path, file: relative(places.cwd, path), text, revision: text && digest(text).slice(0, 16) };
}

export async function readSuite(services: Services, name: string) {
  const { file, revision } = suiteFile(services, name);
  if (!revision) throw new Refusal(404, `There is no suite "${name}".`);
  const { tasks } = await loadSuite(file, {}, services.resources.environment.places.cwd);
  return {
    name,
    file,
    revision,
    tasks: tasks.map(({ name: title, task, url, expect, settings, script }, index) => ({
      index,
      task: task ?? '',
      script: script && title,
      url,
      checks: checksOf(expect),
      settings: Object.entries(settings).flatMap(([key, value]) => (value === undefined ? [] : key)),
    })),
  };
}

const FIELD_WORDS: Record<string, string> = {
  task: 'the task',
  url: 'the address',
  answer: 'the check of the answer',
  screen: 'the check of the screen',
  judge: 'the check by a model',
  status: 'the check of how it ends',
  maxSteps: 'the check of the steps',
};

function inWords({ path, text }: FieldFault): string {
  if (path[0] !== 'tasks' || path.length < 3) return `In the suite, ${path.map(String).join('.')} ${text}`;
  const which = `Task ${Number(path[1]) + 1}`;
  if (path.at(-1) === 'expect') return `${which} has no check, so nothing could tell whether it was done.`;
  const field = String(path[2] === 'expect' ? path[3] : path[2]);
  const fault = text
    .replace(/^uses (\{\{ .*? \}\}),.*/, 'has $1, which a suite takes for a variable. Put it in other words.')
    .replace(
      /^(expected|Invalid|Too ).*/,
      `must be given once, ${field === 'maxSteps' ? 'as a whole number' : 'as text'}.`,
    );
  return `${which}: ${FIELD_WORDS[field] ?? field} ${fault}`;
}

function refuseFaults(document: Document): void {
  const parsed = suiteFileSchema.safeParse(document.toJS(), { error: wordIssue });
  const given = Object.entries(parsed.data?.vars ?? {}).map(([name, value]) => [name, String(value)]);
  const faults = parsed.success
    ? findFaults(parsed.data, Object.fromEntries(given))
    : explainIssues(parsed.error.issues);
  if (faults.length > 0) throw new Refusal(400, faults.slice(0, 10).map(inWords).join('\n'));
}

function fillIn(document: Document, node: YAMLMap, { task, url, checks }: EditedTask): void {
  const put = (path: string[], value: unknown) => {
    if (value !== undefined) node.setIn(path, document.createNode(value));
    else if (node.hasIn(path)) node.deleteIn(path);
  };
  put(['task'], node.has('script') ? undefined : task);
  put(['url'], url || undefined);
  for (const on of CHECKED_FIELDS) put(['expect', on], fieldOf(checks, on));
}

/** Tasks are told apart by their names, which are otherwise the starts of their texts. */
function nameTwins(nodes: YAMLMap[]): void {
  const taken = new Set<string>();
  for (const node of nodes) {
    const own = String(node.get('name') ?? node.get('script') ?? shorten(String(node.get('task')), 60));
    let name = own;
    for (let copy = 2; taken.has(name); copy++) name = `${own} (${copy})`;
    if (name !== own) node.set('name', name);
    taken.add(name);
  }
}

/** Writes these tasks, unless the file has changed since `revision`. What a form does not show stays as it is. */
export function saveSuite(services: Services, name: string, revision: string | undefined, tasks: EditedTask[]): void {
  const { path, text, revision: now } = suiteFile(services, name);
  if (!revision && suiteNames(services).some((other) => other.toLowerCase() === name.toLowerCase())) {
    throw new Refusal(409, `There is a suite "${name}" already. Choose another name.`);
  }
  if (revision !== now) throw new Refusal(409, 'This suite has changed since you opened it, so it was left as it is.');
  // The runs that it is made from were told the real date.
  const document: Document = text ? parseDocument(text) : new Document({ version: 1, clock: 'today' });
  const old = document.get('tasks');
  const nodes = tasks.map((task) => {
    const known = task.index !== undefined && isSeq(old) ? old.items[task.index] : undefined;
    const node = (isMap(known) ? known.clone() : document.createNode({})) as YAMLMap;
    fillIn(document, node, task);
    if (known || !task.run) return node;
    const settings = taskSettingsOf(services, task.run);
    if (Object.keys(settings).length > 0) node.set('settings', document.createNode(settings));
    // Runs that change a site would get in each other's way.
    if (summariseRun(services.home, task.run)?.evidence?.sent.length) document.set('concurrency', 1);
    return node;
  });
  nameTwins(nodes);
  if (isSeq(old)) old.items = nodes;
  else document.set('tasks', document.createNode(nodes));
  refuseFaults(document);
  writeAtomically(path, document.toString({ lineWidth: 0 }));
}
