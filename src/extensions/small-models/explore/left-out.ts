import { opensWith, requestsOf } from '../guide/clauses.ts';
import type { TaskReading } from '../guide/task-reading.ts';
import type { WordKind } from '../guide/word-lists.ts';
import { changes, type Goal, type Verb } from './goal.ts';
import type { Toolkit } from './toolkit.ts';

const LIKE = 0.4;
const MANY = /\b(every|each|all)\b(?! of it)[^.,;]*/i;
const ALL_THINGS = /\b(every(thing|one|body)?|each|all)\b(?! of it)[^.,;]*/i;

const WORDS_FOR: Partial<Record<Verb, WordKind>> = {
  delete: 'deleting',
  create: 'creating',
  update: 'editing',
  comment: 'replying',
  press: 'switching',
};

const spansOf = ({ name, inside, where, former, values }: Goal): string[] =>
  [name, inside, where, former, ...values.map(({ text }) => text)].flatMap((span) => span ?? []);

function uncoveredValue(goals: Goal[], task: TaskReading): string | undefined {
  const wordsOf = (goal: Goal) => [goal.kind, goal.field, goal.button, ...goal.values.map(({ field }) => field)];
  const covered = task.stemsOf([...goals.flatMap(spansOf), ...goals.flatMap(wordsOf), ...task.lists.site].join(' '));
  const spanned = task.stemsOf(goals.flatMap(spansOf).join(' '));
  const isCovered = (text: string) =>
    task.stemsOf(text).every((stem) => (/\d/.test(stem) ? spanned : covered).includes(stem));
  // Another record of the kind, spoken of outside any request, only helps to find the place of a new one.
  const isLandmark = (text: string) =>
    goals.every(({ verb, kind }) => verb === 'create' && task.wanted.includes(`${text} ${kind}`)) &&
    !requestsOf(task).some((clause) => clause.includes(text));
  return task.values.find(({ text }) => !isCovered(text) && !isLandmark(text))?.text;
}

function uncoveredRequest(goals: Goal[], task: TaskReading): string | undefined {
  const requests = requestsOf(task);
  const spans = goals.flatMap(spansOf);
  const parts = goals.reduce((sum, { values }) => sum + Math.max(1, values.length), 0);
  return requests.find((clause, at) => {
    const hasVerb = goals.some(({ verb }) => WORDS_FOR[verb] && opensWith(clause, WORDS_FOR[verb], task));
    const isGeneral =
      requests.length === 1 && !opensWith(clause, 'deleting', task) && !opensWith(clause, 'requesting', task);
    return at >= parts || !(hasVerb || isGeneral || spans.some((span) => clause.includes(span)));
  });
}

/** The words of a request that are neither in a goal nor like one of its words, if there are several. */
export async function unexplained(goals: Goal[], { task, likeness }: Toolkit): Promise<string | undefined> {
  const words = goals.flatMap((goal) =>
    [goal.kind, goal.noun ?? [], goal.field ?? [], goal.button ?? [], ...goal.values.map(({ field }) => field)].flat(),
  );
  const known = task.stemsOf([...words, ...goals.flatMap(spansOf), ...Object.values(task.lists).flat()].join(' '));
  const sentences = task.outsideQuotes.split(/[.;!?](?:\s|$)/);
  const requests = sentences.flatMap((sentence) => {
    const first = requestsOf(task).find((clause) => sentence.includes(clause));
    // What follows "because" or the like is a reason, and asks for nothing.
    return first
      ? sentence
          .slice(sentence.indexOf(first))
          .replace(/(,| -|:) (it|they|he|she|we|I)\b.*|\b(because|since|so that)\b.*/, '')
      : [];
  });
  const left: string[] = [];
  for (const word of requests.join(' ').match(/[\p{L}\p{N}]+/gu) ?? []) {
    if (task.stemsOf(word).some((stem) => !known.includes(stem)) && (await likeness.best(word, words)) < LIKE)
      left.push(word);
  }
  return goals.some(changes) && left.length > 1 ? left.join(' ') : undefined;
}

/** A part of the task that no goal covers, if there is one. With it undone, `done` would be untrue. */
export function leftOut(goals: Goal[], task: TaskReading): string | undefined {
  const isQuestion = goals.every(({ verb }) => verb === 'get');
  // One button may stand for "everything", as when it mutes all the news of a record.
  const pattern = goals.every(({ verb }) => verb === 'press') ? MANY : ALL_THINGS;
  const many = goals.some(changes) && pattern.exec(task.outsideQuotes);
  return (
    (many ? many[0] : undefined) ??
    (isQuestion ? undefined : uncoveredValue(goals, task)) ??
    uncoveredRequest(goals, task)
  );
}
