import { type Call, ControlReference, type Literal } from '../../core/call.ts';
import { findControls } from '../../core/find-control.ts';
import { hasState, type Screen } from '../../core/screen.ts';
import { escapeRegExp } from '../../util/text.ts';
import { parseCall } from './worked-example.ts';

/** A call that has been made: its name, and the role and name of its control. */
interface Made {
  name: string;
  control: { role: string; name: string } | undefined;
}

/** A final line break presses Enter, and is no part of the value. */
const VALUE = /^.*?(?=\n?$)/s;

const referenceIn = ({ args }: Call) => args.find((value) => value instanceof ControlReference);

function textsIn(value: Literal): string[] {
  if (value instanceof ControlReference) return [value.name, value.near].filter((text) => typeof text === 'string');
  return typeof value === 'string' ? [...(VALUE.exec(value) ?? [])] : [];
}

/** What the task says in the place of each of the old task's `values`. Undefined if the two differ in more. */
function substitutions(oldTask: string, values: string[], task: string): Map<string, string> | undefined {
  const longestFirst = values.filter((value) => value.trim()).sort((a, b) => b.length - a.length);
  const anyValue = longestFirst.map(escapeRegExp).join('|') || '(?!)';
  const [opening = '', ...rest] = oldTask.split(new RegExp(`(?<![\\p{L}\\p{N}])(${anyValue})(?![\\p{L}\\p{N}])`, 'u'));
  if (!task.startsWith(opening)) return undefined;
  const found = new Map<string, string>();
  let at = opening.length;
  while (rest.length > 0) {
    const [old = '', after = ''] = rest.splice(0, 2);
    const end = rest.length > 0 ? task.indexOf(after, at + 1) : task.length - after.length;
    const value = task.slice(at, end);
    if (end <= at || !task.startsWith(after, end) || (found.get(old) ?? value) !== value) return undefined;
    found.set(old, value);
    at = end + after.length;
  }
  return at === task.length ? found : undefined;
}

/** An example's calls with the task's values for its own. None, unless the two tasks differ in those values alone. */
export function fitCalls(example: { task: string; calls: string[] }, task: string): Call[] {
  const calls = example.calls.flatMap((text) => parseCall(text) ?? []);
  const values = calls.flatMap(({ args }) => args.flatMap(textsIn));
  const changes = substitutions(example.task, values, task);
  if (!changes) return [];
  const swap = (text: string) => text.replace(VALUE, (value) => changes.get(value) ?? value);
  const fit = (value: Literal): Literal => {
    if (!(value instanceof ControlReference)) return typeof value === 'string' ? swap(value) : value;
    const { role, name, near } = value;
    return new ControlReference(role, swap(name), typeof near === 'string' ? swap(near) : undefined);
  };
  return calls.map((call) => ({ ...call, args: call.args.map(fit) }));
}

/**
 * The first of the calls that has not been made yet, if it can be made on this screen as it stands: its control is
 * there, and what it enters comes from the task or the screen rather than from the old run.
 */
export function nextCall(calls: Call[], made: Made[], task: string, screen: Screen): Call | undefined {
  let at = 0;
  for (const { name, control } of made) {
    const call = calls[at];
    const wanted = call && referenceIn(call);
    if (call?.name === name && wanted?.role === control?.role && wanted?.name === control?.name) at++;
  }
  const call = calls[at];
  if (!call) return undefined;
  const reference = referenceIn(call);
  const [control, ...others] = reference ? findControls(screen, reference) : [];
  if (reference && (!control || others.length > 0 || hasState(control, 'disabled'))) return undefined;
  const known = [task, ...screen.nodes.flatMap(({ name, options = [] }) => [name, ...options])];
  const isKnown = (value: Literal) => typeof value !== 'string' || known.some((text) => text.includes(value.trim()));
  return !['type', 'select'].includes(call.name) || call.args.every(isKnown) ? call : undefined;
}
