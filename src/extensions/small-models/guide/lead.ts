import { kindOf } from '../../../core/control-labels.ts';
import { type Control, hasState, isControl, type Screen } from '../../../core/screen.ts';
import { findMentions, type Mention } from './mentions.ts';
import { holdsInput, type Progress } from './progress.ts';
import { type Phrase, placeIn, type TaskReading } from './task-reading.ts';

/** A call that is likely still to be made. */
export interface Lead {
  call: string;
  /** A control, or the text of a call that takes none. */
  target: Control | string;
  /** What to choose or type, where that is plain. */
  value?: string | undefined;
  /** The task surely needs it, so it cannot be done yet. */
  firm?: boolean | undefined;
}

export function leadTo(control: Control, firm = false): Lead {
  const ways = { type: control.editable, select: control.options, drag: hasState(control, 'draggable') };
  return { call: Object.entries(ways).find(([, fits]) => fits)?.[0] ?? 'click', target: control, firm };
}

/** The task's words, set against the screen and against what has been done. */
export interface Clues {
  task: TaskReading;
  screen: Screen;
  progress: Progress;
  controls: Control[];
  /** The controls that work and have not been used. */
  open: Control[];
  /** Those of them that the task speaks of. */
  mentions: Mention[];
  /** The stems of the names of the controls that have been used. */
  spent: string[];
  /** The task's values that the agent has neither used nor got in view. */
  missing: Phrase[];
  /** The same for its other words. */
  unspent: Phrase[];
}

export function gatherClues(task: TaskReading, screen: Screen, progress: Progress): Clues {
  const controls = screen.nodes.filter(isControl);
  const open = controls.filter((control) => !hasState(control, 'disabled') && !progress.hasUsed(control));
  // Once "Archive Maple" is clicked, "archive" no longer speaks for "Archive Oak".
  const spent = task.stemsOf(progress.usedNames.join(' '));
  const isSpent = ({ control, whole, words }: Mention) =>
    whole && control.name
      ? progress.usedNames.includes(control.name)
      : !whole && words.every((word) => spent.includes(word));
  const isSettled = (one: Mention) => !one.isByItem && (isSpent(one) || one.rivals.some(progress.hasUsed));
  const mentions = findMentions(task, screen).filter(
    (one) => open.includes(one.control) && (holdsInput(one.control) || !isSettled(one)),
  );
  const shown = screen.nodes.flatMap(({ name, options = [] }) => [name, ...options]);
  const known = [
    screen.title,
    screen.location,
    ...shown,
    ...controls.map(kindOf),
    progress.typed,
    ...progress.usedNames,
    ...progress.usedLabels,
  ]
    .join('\n')
    .toLowerCase();
  const stems = task.stemsOf(`${known} ${task.lists.typing.join(' ')}`);
  const missing = task.values.filter(({ text }) => placeIn(known, text.toLowerCase()) < 0);
  const unspent = task.stems.filter(({ text }) => !stems.includes(text));
  return { task, screen, progress, controls, open, mentions, spent, missing, unspent };
}
