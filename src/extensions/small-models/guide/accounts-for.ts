import { shortLabelsOf } from '../../../core/control-labels.ts';
import { type Control, type Screen, screenLines } from '../../../core/screen.ts';
import type { TaskReading } from './task-reading.ts';

/** The stems of what the task asks to delete: none for a pronoun, and undefined if it asks for no such thing. */
export function thingToDelete(task: TaskReading): string[] | undefined {
  const clause = task.wanted
    .split(/[.;!?](?:\s|$)/)
    .find((part) => task.hasKind(part.replace(/["“].*?["”]/g, ''), 'deleting'));
  const after = task.findKind(clause ?? '', 'deleting')?.after;
  if (!after) return undefined;
  const end = after.findIndex((word) => task.lists.preposition.includes(word));
  const object = after.slice(0, end < 0 ? undefined : end).filter((word) => !task.lists.pronoun.includes(word));
  return task.stemsOf(object.join(' '));
}

/** Whether the task asks for what a control of this name would destroy or risk. A harmless name always passes. */
export function asksFor(task: TaskReading, name: string): boolean {
  if (task.mentionOf(name, true) >= 0 && task.stemsOf(name).length > 1) return true;
  const risky = task.findKind(name, 'risky');
  if (risky && task.sharedWith(risky.word).length === 0) return false;
  const deleting = task.findKind(name, 'deleting');
  if (!deleting) return true;
  const wanted = thingToDelete(task);
  if (!wanted) return task.mentionOf(name, true) >= 0;
  // "Remove the label" does not account for "Delete ticket", though the task may speak of a ticket too.
  const destroyed = task.stemsOf(deleting.after.join(' '));
  if (destroyed.length === 0) return true;
  return wanted.length === 0
    ? destroyed.some((stem) => task.stems.some(({ text }) => text === stem))
    : destroyed.some((stem) => wanted.includes(stem));
}

/** As `asksFor`; and a row's destructive control must be in a row that the task speaks of. */
export function accountsFor(task: TaskReading, control: Control, screen: Screen): boolean {
  if (!task.hasKind(control.name, 'deleting', 'risky')) return true;
  if (!asksFor(task, control.name)) return false;
  const item = shortLabelsOf(screen).get(control)?.item;
  const line = screenLines(screen.nodes).find((nodes) => nodes.includes(control)) ?? [];
  const environment = item
    ? [item, ...line.map(({ name }) => name)]
    : [screen.title, ...screen.nodes.map(({ name, value }) => `${name} ${value ?? ''}`)];
  const text = environment.join('\n');
  const shown = task.stemsOf(text.replaceAll(control.name, ''));
  const isShown = (value: string) => task.stemsOf(value).every((stem) => shown.includes(stem));
  const names = task.values.map((value) => value.text).filter((value) => !control.name.includes(value));
  if (names.length > 0) return names.some(isShown) || names.length < task.values.length;
  return !item || task.stems.some((stem) => shown.includes(stem.text));
}
