import { kindOf, shortLabelsOf, textBefore } from '../../../core/control-labels.ts';
import type { Control, Screen } from '../../../core/screen.ts';
import type { TaskReading } from './task-reading.ts';

/** A control that the task speaks of. */
export interface Mention {
  control: Control;
  /** Where in the task. */
  at: number;
  /** By its whole name or its place, not just by a word of its name. */
  whole: boolean;
  /** The stems that its name shares with the task. */
  words: string[];
  /** The task also speaks of the row or item that it belongs to. */
  isByItem: boolean;
  /** Otherwise, the others that fit the same words just as well. */
  rivals: Control[];
}

const MAX_PARTLY_NAMED = 60;

/** The label in "Phone: 555 0100", where the control's name is only the value. */
const labelBefore = (control: Control, screen: Screen): string => /^.*:$/.exec(textBefore(control, screen))?.[0] ?? '';

/** The controls that the task speaks of, less those that another fits better, in the task's order. */
export function findMentions(task: TaskReading, screen: Screen): Mention[] {
  const labels = [...shortLabelsOf(screen)];
  const exact = new Set(labels.map(([{ name }]) => task.mentionOf(name, false)));
  const candidates = labels.flatMap(([control, { place, item }]) => {
    const [strict, loose] = [task.mentionOf(control.name, false), task.mentionOf(control.name, true)];
    const ofKind = labels.filter(([other]) => kindOf(other) === kindOf(control) && other.id <= control.id).length;
    const placed = Math.max(task.ordinalMention(place, control.name), task.ordinalMention(ofKind, kindOf(control)));
    // "Next" in the task means the control "Next" rather than its neighbour "next".
    const named = strict >= 0 ? strict : exact.has(loose) ? -1 : loose;
    const shared = task.sharedWith(`${labelBefore(control, screen)} ${control.name.slice(0, MAX_PARTLY_NAMED)}`);
    const at = [placed, named, ...shared.map((word) => word.at)].find((index) => index >= 0);
    if (at === undefined || task.forbids(control.name)) return [];
    const whole = named >= 0 || placed >= 0;
    const ofItem = task.sharedWith(item);
    const evidence = new Set([...shared, ...ofItem].map(({ text }) => text));
    if (named >= 0) evidence.add(`whole ${named}`);
    if (placed >= 0) evidence.add(`place ${placed}`);
    return [{ control, at, whole, words: shared.map(({ text }) => text), evidence, isByItem: ofItem.length > 0 }];
  });
  type Candidate = (typeof candidates)[number];
  // A field and its button often share a word, and both are needed.
  const covers = (a: Candidate, b: Candidate) =>
    a !== b && a.control.editable === b.control.editable && [...b.evidence].every((word) => a.evidence.has(word));
  return candidates
    .filter((one) => !candidates.some((other) => covers(other, one) && !covers(one, other)))
    .map((one) => {
      const rivals = candidates.filter((other) => !one.isByItem && covers(other, one)).map(({ control }) => control);
      return { ...one, rivals };
    })
    .sort((a, b) => a.at - b.at);
}
