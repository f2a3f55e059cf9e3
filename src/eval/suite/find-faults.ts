import { errorText } from '../../core/errors.ts';
import { namesUsed } from '../../core/placeholders.ts';
import { didYouMean } from '../../util/nearest.ts';
import { shorten } from '../../util/text.ts';
import type { FieldFault } from './explain-issues.ts';
import type { FieldPath } from './read-source.ts';
import type { Variables, WrittenSuite, WrittenTask } from './schema.ts';
import { fillPattern } from './variables.ts';

export const nameOf = ({ name, script, task = '' }: WrittenTask): string => String(name ?? script ?? shorten(task, 60));

function* leaves(value: unknown, path: FieldPath): Generator<[unknown, FieldPath]> {
  const entries = value && typeof value === 'object' ? Object.entries(value) : [];
  if (entries.length === 0) yield [value, path];
  for (const [key, item] of entries) yield* leaves(item, [...path, Array.isArray(value) ? Number(key) : key]);
}

function faultInText(text: string, path: FieldPath, known: string[]): string | undefined {
  const names = namesUsed(text);
  const check = path[2] === 'expect' ? path[3] : undefined;
  if (check === 'js' && names[0]) return `cannot hold {{ ${names[0]} }}. Write vars.${names[0]}.`;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) return `uses {{ ${unknown} }}, which is not under "vars".${didYouMean(unknown, known)}`;
  try {
    // Compiled to find a slip early, and never run here.
    if (check === 'js') new Function(`return async () => (${text.replace(/;\s*$/, '')}\n)`);
    else if (check !== 'data' && path.at(-1) === 'matches') fillPattern(text, {});
  } catch (error) {
    return `is not a valid expression: ${errorText(error)}.`;
  }
  return undefined;
}

function* faultsInTasks(tasks: WrittenTask[]): Generator<FieldFault> {
  const seen = new Map<string, number>();
  for (const [index, task] of tasks.entries()) {
    const at = (...field: string[]) => ['tasks', index, ...field];
    const twin = seen.get(nameOf(task));
    seen.set(nameOf(task), index);
    if (task.set && !task.script) yield { path: at('set'), text: 'is for a script, and there is none.' };
    if (task.script && task.task) yield { path: at('script'), text: 'stands in place of "task". Leave one out.' };
    else if (!task.task && !task.prepare && !task.script) yield { path: at('task'), text: 'is missing.' };
    else if (!nameOf(task)) yield { path: at('name'), text: 'is missing.' };
    else if (twin !== undefined) yield { path: at('name'), text: `is that of tasks[${twin}] too. Give each its own.` };
    if (!task.check && !task.script && Object.keys(task.expect ?? {}).length === 0) {
      yield { path: at('expect'), text: 'has no check. Add one, such as "screen: Order placed".' };
    }
    for (const field of ['screen', 'url', 'answer'] as const) {
      const isBlank = ([value]: [unknown, FieldPath]) => typeof value === 'object';
      if ([...leaves(task.expect?.[field], [])].some(isBlank)) yield { path: at('expect', field), text: 'is empty.' };
    }
  }
}

/** What is wrong with a suite of the right shape. */
export function findFaults(suite: WrittenSuite, vars: Variables): FieldFault[] {
  const faults = [...faultsInTasks(suite.tasks)];
  if (suite.reset && (suite.concurrency ?? 1) > 1) {
    faults.push({ path: ['concurrency'], text: 'must be 1, as "reset" would undo the work of a run beside it.' });
  }
  const declared = Object.keys(suite.vars ?? {});
  for (const name of declared) {
    const path = ['vars', name];
    if (name === 'repeat') faults.push({ path, text: 'is set by Errand. Choose another name.' });
    else if (!Object.hasOwn(vars, name)) faults.push({ path, text: `has no value. Give --var ${name}=VALUE.` });
  }
  for (const [value, path] of leaves(suite, [])) {
    if (typeof value !== 'string' || path.includes('settings')) continue;
    const known =
      path[0] === 'vars'
        ? ['port']
        : [...declared, 'port', ...(path[0] === 'tasks' || path[0] === 'reset' ? ['repeat'] : [])];
    const text = faultInText(value, path, known);
    if (text) faults.push({ path, text });
  }
  return faults;
}
