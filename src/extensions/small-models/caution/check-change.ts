import type { CallResult } from '../../../agent/call-result.ts';
import { hasState } from '../../../core/screen.ts';
import { thingToDelete } from '../guide/accounts-for.ts';
import { requestsOf } from '../guide/clauses.ts';
import { holdsInput } from '../guide/progress.ts';
import type { TaskReading } from '../guide/task-reading.ts';
import { type Fault, textOfScreen, type WorkRecord } from './work-record.ts';

const targetOf = ({ bound }: CallResult) => bound?.targets.values().next().value;

/** The first of the task's names and values that was neither entered nor on a screen where work was done. */
function unplacedValue(task: TaskReading, record: WorkRecord, more = ''): string | undefined {
  const acted = record.deeds.map(({ screen }) => textOfScreen(screen));
  const known = new Set(task.stemsOf([record.entered, ...acted, more].join('\n')));
  const digits = [...known].flatMap((stem) => stem.match(/\d+/g) ?? []).map(Number);
  const isKnown = (stem: string) => known.has(stem) || digits.includes(Number(stem));
  // A date is entered in the field's own form, so only its figures can be looked for.
  const partsOf = (value: string) =>
    task.stemsOf(/\b(19|20)\d\d\b/.test(value) ? value.replace(/\p{L}+/gu, ' ') : value);
  return task.values.find(({ text }) => !partsOf(text).every(isKnown))?.text;
}

/** A later request of the task, or something that it wants "with" the rest, that no call had to do with. */
function unmetPart(task: TaskReading, record: WorkRecord): string | undefined {
  const told = record.deeds.flatMap(({ says }) => says.map(({ vars }) => JSON.stringify(vars)));
  const met = task.stemsOf([record.entered, ...told].join('\n'));
  const isMet = (words: string) => task.stemsOf(words).some((stem) => met.includes(stem)) || !task.stemsOf(words)[0];
  // Any button may be the one that sends.
  const later = requestsOf(task)
    .slice(1)
    .filter((clause) => !task.hasKind(clause, 'sending', 'agreeing'));
  const extras = /\bwith (\p{Ll}+)(?: and (\p{Ll}+))?(?=[.,!]|$)/u.exec(task.outsideQuotes)?.slice(1) ?? [];
  return [...later, ...extras].find((part) => part && !isMet(part));
}

/** A change stands if it was sent and accepted or, where no request can be seen, if the screen shows it. */
export function faultOfChange(task: TaskReading, record: WorkRecord): Fault | undefined {
  const { deeds, sent, screens } = record;
  const [last, now] = [deeds.at(-1), screens.at(-1)];
  const isShowing = task.hasKind(task.wanted, 'going', 'operating') && record.results.some(({ changed }) => changed);
  if (!last || !now) return isShowing ? undefined : { reason: 'no call changed anything' };
  const send = sent.at(-1);
  if (send && (send.status === null || send.status >= 400)) {
    const outcome = send.status === null ? 'got no answer' : `was answered with ${send.status}`;
    return { reason: `${send.method} ${send.url} ${outcome}`, isFinal: true };
  }
  const value = unplacedValue(task, record, textOfScreen(now));
  if (value !== undefined) return { reason: `"${value}" was neither entered nor seen` };
  const part = unmetPart(task, record);
  if (part !== undefined) return { reason: `nothing was done about "${part}"` };
  const invalid = now.nodes.find((node) => hasState(node, 'invalid'));
  if (invalid) return { reason: `the page marks "${invalid.name}" as wrong` };

  const names = deeds.map((deed) => targetOf(deed)?.name ?? '');
  if (
    thingToDelete(task) &&
    !deeds.some((deed) => targetOf(deed)?.role !== 'link' || task.hasKind(targetOf(deed)?.name ?? '', 'deleting'))
  ) {
    return { reason: 'nothing that deletes was pressed' };
  }
  const onlyMoved =
    !send &&
    deeds.every((deed) => deed.bound?.action.effect === 'leave' || (deed.navigated && targetOf(deed)?.role === 'link'));
  if (onlyMoved && !(task.hasKind(task.wanted, 'going') && task.sharedWith([now.title, ...names].join(' '))[0])) {
    return { reason: 'the agent only followed links' };
  }
  const input = targetOf(last);
  const sender = input && holdsInput(input) && now.nodes.find((node) => node.submits && !node.editable);
  const isUnsent = sender && !last.sent[0] && !last.navigated && now.nodes.some(({ id }) => id === input.id);
  if (
    isUnsent &&
    !task.forbids(sender.name) &&
    !task.hasKind(task.wanted.trim().split(' ')[0] ?? '', 'typing', 'operating')
  ) {
    return { reason: `the form was not sent with "${sender.name}"` };
  }
  if (!send && !last.changed) return { reason: 'the last call sent nothing and changed nothing on the screen' };
  const isRelated = task.sharedWith(
    `${record.entered} ${last.says.map(({ vars }) => JSON.stringify(vars)).join(' ')}`,
  )[0];
  return isRelated ? undefined : { reason: 'nothing that the agent used is named in the task' };
}
