import { labelOf } from '../core/print-screen.ts';
import { type Control, hasState, isControl, type Screen } from '../core/screen.ts';
import type { BoundCall } from './bind-call.ts';
import type { Step } from './history.ts';

const SHOWN = 5;
/** A shorter name is a common word too often to count in another letter case. */
const LOOSE_MATCH_LENGTH = 4;
const TICKED_ROLES = ['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio'];

const holdsInput = (control: Control): boolean =>
  Boolean(control.editable || control.options) || TICKED_ROLES.includes(control.role);

const callsThatWorked = (steps: readonly Step[]): BoundCall[] =>
  steps.flatMap((step) => step.results.flatMap(({ ok, bound }) => (ok && bound ? [bound] : [])));

/** Where the task has this name as whole words; -1 if nowhere. */
function mentionOf(name: string, task: string, loosely: boolean): number {
  const words = name.replace(/[\s:*]+$/, '');
  if (words === '' || (loosely && words.length < LOOSE_MATCH_LENGTH)) return -1;
  const [text, wanted] = loosely ? [task.toLowerCase(), words.toLowerCase()] : [task, words];
  const isWordAt = (index: number) => /[\p{L}\p{N}]/u.test(text[index] ?? '');
  let at = text.indexOf(wanted);
  while (at >= 0 && (isWordAt(at - 1) || isWordAt(at + wanted.length))) at = text.indexOf(wanted, at + 1);
  return at;
}

/** The controls that the task names, or names an option of: inputs first, each kind in the task's order. */
function namedControls(controls: Control[], task: string): Control[] {
  const placeOf = (control: Control, loosely: boolean) =>
    Math.max(...[control.name, ...(control.options ?? [])].map((name) => mentionOf(name, task, loosely)));
  const exact = new Set(controls.map((control) => placeOf(control, false)));
  const placed = controls.flatMap((control) => {
    const [at, loose] = [placeOf(control, false), placeOf(control, true)];
    // "Next" in the task means the control "Next" rather than its neighbour "next".
    const place = at >= 0 ? at : exact.has(loose) ? -1 : loose;
    return place < 0 ? [] : [{ control, rank: place + (holdsInput(control) ? 0 : task.length) }];
  });
  return placed.sort((a, b) => a.rank - b.rank).map(({ control }) => control);
}

/**
 * What may be left to do on this screen: the controls that the task names and the agent has not used, and the fields
 * that are empty. It is only a reminder, for small models, which otherwise submit a form too early.
 */
export function looseEnds(task: string, screen: Screen, steps: readonly Step[]): { named: string[]; empty: string[] } {
  const used = new Set(callsThatWorked(steps).flatMap(({ targets }) => [...targets.values()].map(({ id }) => id)));
  const open = screen.nodes.filter(isControl).filter((control) => !hasState(control, 'disabled'));
  const named = namedControls(open, task).filter(({ id }) => !used.has(id));
  const empty = open.filter(
    (control) => control.editable && !control.value && !hasState(control, 'filled') && !used.has(control.id),
  );
  const listed = (controls: Control[]) => [...new Set(controls.map(labelOf))].slice(0, SHOWN);
  return { named: listed(named), empty: listed(empty) };
}

/** The radio buttons that stand in a row with this one. */
function groupOf(radio: Control, { nodes }: Screen): number[] {
  let first = nodes.findIndex(({ id }) => id === radio.id);
  let last = first;
  while (nodes[first - 1]?.role === 'radio') first--;
  while (nodes[last + 1]?.role === 'radio') last++;
  return nodes.slice(first, last + 1).flatMap(({ id }) => id ?? []);
}

/**
 * Whether a call would set again an input that the agent has only just set. A grammar leaves those out until
 * something else has happened, such as a submission: a small model would undo its own work.
 */
export function wouldRedo(screen: Screen, steps: readonly Step[]): (call: BoundCall) => boolean {
  const inputOf = ({ action, targets, args }: BoundCall): Control | undefined => {
    const [control] = targets.values();
    const sets = ['type', 'select', 'click'].includes(action.name) && !String(args.text).endsWith('\n');
    return sets && control && holdsInput(control) ? control : undefined;
  };
  const inputs = callsThatWorked(steps).map(inputOf);
  const recent = inputs.slice(inputs.lastIndexOf(undefined) + 1).filter((control) => control !== undefined);
  const settled = new Set(
    recent.flatMap((control) => (control.role === 'radio' ? groupOf(control, screen) : control.id)),
  );
  return (call) => settled.has(inputOf(call)?.id ?? 0);
}
