import { thingToDelete } from '../guide/accounts-for.ts';
import type { TaskReading } from '../guide/task-reading.ts';
import type { Goal } from './goal.ts';

/** Whether the record is what the task's verb of deleting takes, and not just something that the task mentions. */
function isToBeDeleted({ name }: Goal, task: TaskReading): boolean {
  const wanted = task.stemsOf(name ?? '');
  const sentences = task.wanted.split(/[.;!?](?:\s|$)/);
  const { after = [] } = sentences.flatMap((sentence) => task.findKind(sentence, 'deleting') ?? [])[0] ?? {};
  // "Remove the label from the ticket" leaves the ticket.
  const end = after.findIndex((word) => ['from', 'off', 'on', 'then', 'but'].includes(word));
  const object = task.stemsOf(after.slice(0, end < 0 ? undefined : end).join(' '));
  const isReferredTo = thingToDelete(task)?.length === 0;
  return wanted.length > 0 && (isReferredTo || wanted.every((stem) => object.includes(stem)));
}

/** Why the goals do more than the task asks; undefined if they do not. */
export function overreach(goals: Goal[], task: TaskReading): string | undefined {
  const deletions = goals.filter(({ verb }) => verb === 'delete');
  const isGuess = thingToDelete(task)?.length === 0 && deletions.length > 1;
  if (isGuess || deletions.some((goal) => !isToBeDeleted(goal, task))) return 'what is to be deleted';
  const isQuoted = (text: string) => task.quoted.some((quotation) => quotation.text === text);
  const isRetold = goals.some(({ values }) => values.some(({ text }) => /[.!?] \p{Lu}/u.test(text) && !isQuoted(text)));
  if (isRetold) return 'what text to enter. Put it in quotation marks';
  const named = goals.filter(({ verb, name }) => verb !== 'get' && name);
  const twice = named.find((goal, at) =>
    named.slice(0, at).some(({ name, verb }) => name === goal.name && verb === 'delete'),
  );
  return twice && `what is to happen to "${twice.name}"`;
}
