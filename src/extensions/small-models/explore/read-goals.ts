import { userText } from '../../../agent/step-request.ts';
import type { Call } from '../../../core/call.ts';
import type { ReplyForm, Slot } from '../../../core/model.ts';
import { parseCalls } from '../../../core/parse-calls.ts';
import { isRecord } from '../../../util/is-record.ts';
import { escapeRegExp } from '../../../util/text.ts';
import { thingToDelete } from '../guide/accounts-for.ts';
import { opensWith, requestsOf } from '../guide/clauses.ts';
import { placeIn, type TaskReading } from '../guide/task-reading.ts';
import { GiveUp } from './give-up.ts';
import type { Goal, Verb } from './goal.ts';
import { ask } from './questions.ts';
import { tidy } from './tidy-goal.ts';
import type { Toolkit } from './toolkit.ts';

const MAX_GOALS = 3;
const MAX_VALUES = 6;
const MAX_TASK = 600;
const MAX_WORDS_LENGTH = 30;
const LONG_QUOTATION = 60;
const WISH_TO_KNOW =
  /\b(?:(?:I|we) (?:need|want) (?:the|to know)|wants? to know|let me know|look up|(?:find|dig) out|give me|how many)\b/i;

/** The verbs that the task's wording leaves possible. */
function verbsFor(task: TaskReading): Verb[] {
  // Left free, a model looks for a figure that no page states. A count falls back on that anyway.
  const questions: Verb[] = /\b[Hh]ow many \p{Ll}+s (are|were|is|have|has)\b/u.test(task.wanted) ? [] : ['get'];
  if (/\bhow many\b|\bcount\b|\bnumber of\b/i.test(task.wanted)) questions.push('count');
  if (task.hasKind(task.outsideQuotes, 'summing')) questions.push('sum');
  const wantsToKnow =
    WISH_TO_KNOW.test(task.outsideQuotes) &&
    !/\bto be\b|ed (to|as|from)\b|ed\W*$/.test(task.outsideQuotes.split(WISH_TO_KNOW).at(-1) ?? '');
  if ((task.isQuestion || wantsToKnow) && !task.requestsChange) return questions;
  const verbs: Verb[] = task.asks ? questions : [];
  if (task.hasKind(task.outsideQuotes, 'going')) verbs.push('get', 'open');
  if (thingToDelete(task)) {
    verbs.push('delete');
    const doesMore = task.openers.some((word) => task.hasKind(word, 'creating', 'editing', 'switching', 'replying'));
    if (!doesMore) return [...new Set(verbs)];
  }
  if (task.hasKind(task.outsideQuotes, 'replying', 'telling')) verbs.push('comment');
  const requests = requestsOf(task);
  // "Close it" names its button, where "mark it as…" names a value, and "start a page" a new record.
  const namesButton = (clause: string) => opensWith(clause, 'switching', task) && !/\b(as|to)\b|^\S+ an? /.test(clause);
  if (requests[0] && requests.every(namesButton)) return [...new Set<Verb>([...verbs, 'press'])];
  if (requests.length === 1 && /\b(mark|flag)\b[^.]*\bas\b/i.test(task.outsideQuotes)) return [...verbs, 'update'];
  if (task.hasKind(task.outsideQuotes, 'creating') || /\b(an?|another)\b/i.test(task.outsideQuotes))
    verbs.push('create');
  return [...new Set<Verb>([...verbs, 'press', 'update'])];
}

/** Left free, a model adds steps of its own, such as a press on Save. */
const mostGoals = (task: TaskReading): number =>
  Math.min(
    MAX_GOALS,
    Math.max(
      1,
      requestsOf(task).length + Number(task.asks && task.requestsChange),
      1 + (task.outsideQuotes.match(/\b(and|then|also)\b/gi)?.length ?? 0),
    ),
  );

function formsFor(verbs: Verb[], max: number, text: string): ReplyForm[] {
  const span: ReplyForm = ['"', { slot: 'span', texts: [text] }, '"'];
  const words: ReplyForm = ['"', { slot: 'string', minLength: 1, maxLength: MAX_WORDS_LENGTH }, '"'];
  const maybe = (form: ReplyForm): Slot => ({ slot: 'choice', forms: [[], form] });
  const name = [', name=', ...span];
  const inside = maybe([', inside=', ...span]);
  const where = maybe([', where=', ...span]);
  const pairs: Slot = { slot: 'repeat', form: [...words, ': ', ...span], separator: ', ', min: 1, max: MAX_VALUES };
  const set: ReplyForm = [', set={', pairs, '}'];
  const rest: Record<Verb, ReplyForm> = {
    get: [maybe(name), inside, ', field=', ...words],
    count: [inside, where],
    sum: [inside, where, ', field=', ...words],
    create: [inside, ...set],
    update: [maybe(name), inside, ...set],
    delete: [...name, inside],
    comment: [...name, inside, ', text=', ...span],
    press: [maybe(name), inside, ', button=', ...words],
    open: name,
  };
  const goal: Slot = { slot: 'choice', forms: verbs.map((verb) => [`${verb}(kind=`, ...words, ...rest[verb], ')']) };
  return [[{ slot: 'repeat', form: [goal], separator: '\n', min: 1, max }]];
}

/** The task without what it forbids, and with only the start of a long quotation, which then stands for all of it. */
function shortened(task: TaskReading): string {
  const startOf = (text: string) => /^[^"\n\\]{1,40}(?=[\s"\\]|$)/.exec(text)?.[0] ?? text.slice(0, 20);
  return task.quoted
    .filter(({ text }) => text.length > LONG_QUOTATION || /["\n\\]/.test(text))
    .reduce((all, { text }) => all.replace(text, () => startOf(text)), task.wanted)
    .replace(/,? {2,}[.,]?/g, ' ')
    .trim();
}

/** The grammar may have cut the last word short. */
function wholeWords(reply: string): string {
  const words = reply.replaceAll('_', ' ');
  return words.length < MAX_WORDS_LENGTH ? words : words.replace(/ \S*$/, '');
}

function goalOf({ name: verb, keywords }: Call, task: TaskReading): Goal {
  const wordsAt = (key: string) => (typeof keywords[key] === 'string' ? wholeWords(keywords[key]) : undefined);
  const whole = (span: unknown): string | undefined => {
    if (typeof span !== 'string' || !/[\p{L}\p{N}]/u.test(span)) return undefined;
    const isCut = ({ text }: { text: string }) => text.includes(span) && !task.outsideQuotes.includes(span);
    const quotation = task.quoted.find(({ text }) => text === span) ?? task.quoted.find(isCut);
    const joined = new RegExp(`(?:[\\p{L}\\p{N}]+-)*${escapeRegExp(span)}(?:-[\\p{L}\\p{N}]+)*`, 'u');
    const isWords = placeIn(task.wanted.replace(/(?<=\S)-(?=\S)/g, 'x'), span) >= 0;
    return quotation?.text ?? (isWords ? span : (joined.exec(task.wanted)?.[0] ?? span)).replace(/[.,;:!?]+$/, '');
  };
  const { name, inside, where, text, set } = keywords;
  const values = Object.entries(isRecord(set) ? set : { comment: text }).flatMap(([field, span]) => {
    const value = whole(span);
    return value ? { field: field.replaceAll('_', ' '), text: value } : [];
  });
  return {
    verb: verb as Verb,
    kind: wordsAt('kind') ?? '',
    field: wordsAt('field'),
    button: wordsAt('button'),
    name: whole(name),
    inside: whole(inside),
    where: whole(where),
    values,
  };
}

/** Has the model read the task once, into goals. */
export async function readGoals(kit: Pick<Toolkit, 'run' | 'task' | 'text'>): Promise<Goal[]> {
  const { task } = kit;
  const text = shortened(task);
  if (text.length > MAX_TASK) {
    throw new GiveUp(`The embedded model reads a task of at most ${MAX_TASK} characters, not counting quotations.`);
  }
  const reply = await ask(kit, 'read-task', { task: userText(text) }, formsFor(verbsFor(task), mostGoals(task), text));
  const goals = parseCalls(reply.text).flatMap((call) => tidy(goalOf(call, task), task, kit.text));
  const onlySends = ({ button = '' }: Goal, at: number) =>
    at > 0 &&
    (task.isOfKind(button, 'sending') || (goals[at - 1]?.verb === 'create' && task.isOfKind(button, 'creating')));
  return [...new Map(goals.map((goal) => [JSON.stringify(goal), goal])).values()].filter(
    (goal, at) => !onlySends(goal, at),
  );
}
