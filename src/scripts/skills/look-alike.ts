import { escapeRegExp } from '../../util/text.ts';
import { asksAboutTheJob, looksUp } from './question.ts';
import type { Skill } from './skill.ts';
import { piecesOf, type Values } from './task-shape.ts';

/** Each kind of word changes what is asked. The lists are English; in other languages only the model tells. */
const QUALIFIERS = [
  /\b(not|never|dont|without|except|instead|neither|nor)\b|n['’]t\b/i,
  /\b(if|unless|only|whether|provided|assuming|as long as|as soon as|in case|until|once|when|after|before)\b/i,
  /\b(then|also|too|as well|afterwards|again|twice|plus)\b/i,
  /\b(all|every\w*|each|both|others?|or)\b/i,
  /\b(today|tonight|tomorrow|yesterday|later|next (week|month|year))\b/i,
  /\b(undo|revert|reverse|why|how (do|can|to|would|should))\b/i,
];
/** "Ann cannot come, so cancel": the negation is why the job is wanted. */
const REASON = /^\0 (?:cannot|\w+n['’]t|\w+ not)\b(?=[^,.;]*, (?:so|please)\b)/i;
const ASKING_WHEN = /\b(?:(?:until|before|after) (?:when|what|which)|when (?:is|was|does|did|will))\b/gi;
/** No other job may stand in for a deletion, nor a deletion for a job that can be taken back. */
const DELETING = /\b(delete|erase|destroy|purge|wipe|permanently|for good)\b/i;
const REMOVING = /\b(remove|trash|bin|discard|drop|rid|take\b.*\b(down|out|off)|throw)\b/i;
/** A value with one of these may have swallowed a second job or a condition, or may describe a thing and not name it. */
const MORE_THAN_A_VALUE =
  /\b(and|but|then|if|unless|except)\b|;|^(the|an?|my|our|all|every\w*|each|any\w*|th(is|at|ese|ose)|her|him|it|them)\b/;
const COURTESY = /\b(go ahead and|please|thanks|thank you|will you|would you|for me)\b/gi;
const PREFIX = /^(un|re|de|dis|in|en|ex|im|non)-?(?=\p{L}{3})/u;
const OPPOSITES = 'on off,in out,up down,open close,add remove,show hide,start stop,public private'.split(',');
/** What apps do to a record, with the words for each. A small model takes two of them for one if all else is equal. */
const OPERATIONS =
  `add create,copy duplicate clone,move transfer relocate,rename,merge combine,split,link,archive,restore
  recover,approve accept,reject decline deny,cancel void,refund,pay,share,forward,reply answer,export download,import
  upload,print,assign,close resolve,publish,preview,reset,renew extend,block ban suspend lock disable deactivate freeze`
    .split(',')
    .map((words) => words.trim().split(/\s+/));
const SYNONYMS = [
  ...OPERATIONS,
  ...`set change update edit,get find fetch check show read,add create make open file,delete remove erase,book reserve,log
  record enter,enrol enroll register,mark set flag,send mail email,buy order purchase,enable activate`
    .split(',')
    .map((words) => words.trim().split(/\s+/)),
];
const CHANGES = [...OPERATIONS.flat(), ...'set change update edit correct clear delete remove'.split(' ')];
/** Words that can be added to a job without making it another. */
const FILLERS =
  `a an the this that our my its his her their s can could you i we me need want like to kindly pls now just
  so right away quickly asap hi hey hello number no named called titled`.split(/\s+/);
/** They take their meaning from the noun after them, as in "do a reset". */
const LIGHT_VERBS = 'do make put give get issue send start run process perform add move set'.split(' ');

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}]+(?:[.@/:_-][\p{L}\p{N}]+)*/gu) ?? [];
const clausesOf = (text: string): string[] => text.replace(COURTESY, ' ').split(/[,;.!?:]\s/);

const areOpposite = (one: string, other: string): boolean =>
  [one, one.replace(PREFIX, '')].some((stem) => [other, other.replace(PREFIX, '')].includes(stem)) ||
  OPPOSITES.some((pair) => pair === `${one} ${other}` || pair === `${other} ${one}`);

/** A clause with no value in it, joined on by "and" or following the whole job, is most likely another job. */
function hasSecondJob(own: string, rest: string): boolean {
  const said = rest.replace(COURTESY, ' ');
  const isBare = (clause: string) => !clause.includes('\0') && /\p{L}/u.test(clause);
  const [joined, allowed] = [said, own].map((text) => text.split(/\band\b|&/i)) as [string[], string[]];
  if (joined.length > allowed.length && joined.some(isBare)) return true;
  const clauses = said.split(/[,;.!?]\s|\s[-–—]\s|\n/);
  const verb = wordsOf(own.toLowerCase())[0] ?? '';
  const at = clauses.findIndex((clause) => clause.includes('\0') && wordsOf(clause.toLowerCase()).includes(verb));
  return at >= 0 && !/[,;.]\s/.test(own) && clauses.slice(at + 1).some(isBare);
}

/** A clause that has every word of the job, in order, and more besides: "as an admin", "the badge of". */
function addsDetail(own: string, rest: string): boolean {
  const known = wordsOf(own.toLowerCase());
  const needed = known.filter((word) => !FILLERS.includes(word));
  return clausesOf(rest).some((clause) => {
    const said = wordsOf(clause.toLowerCase());
    const isWhole = said.filter((word) => needed.includes(word)).join() === needed.join();
    return isWhole && said.some((word) => !known.includes(word) && !FILLERS.includes(word));
  });
}

/** The job is named as a thing, and something else is done to it: "cancel the refund", "restore it from the archive". */
function actsOnTheJob(own: string, rest: string): boolean {
  const verb = wordsOf(own.toLowerCase())[0] ?? '';
  const noun = verb.length > 6 ? escapeRegExp(verb.slice(0, 6)) : `${escapeRegExp(verb)}(s|ing|al|ation|ment)?\\b`;
  const asThing = new RegExp(`\\b(the|an?|this|that)\\s+(\\S+\\s+)?${noun}`, 'i');
  return clausesOf(rest).some((clause) => {
    const lead = wordsOf(clause.toLowerCase().replace(/\0/g, 'x')).find((word) => !FILLERS.includes(word)) ?? '';
    const isOwnVerb = lead === verb || SYNONYMS.some((words) => words.includes(verb) && words.includes(lead));
    return asThing.test(clause) && !isOwnVerb && lead !== 'x' && !LIGHT_VERBS.includes(lead);
  });
}

/** A change by a value is not a change to it, and "from" is not "to". Both texts have a zero in each value's place. */
function turnsValueRound(own: string, rest: string): boolean {
  const before = (text: string, words: string) => new RegExp(`\\b(${words})\\s+(the\\s+)?\\W?\0`, 'i').test(text);
  const isTurned = (one: string, other: string) =>
    before(one, 'to') && !before(one, 'by|from|off') && before(other, 'by|from|off') && !before(other, 'to');
  return isTurned(own, rest) || isTurned(rest, own);
}

/** Whether each value is plainly one: it is in quotes, or is no less of a value than the one that was recorded. */
export function areValues(skill: Skill, values: Values, task: string): boolean {
  return Object.entries(values).every(([name, value]) => {
    const recorded = skill.values[name] ?? '';
    if (value === recorded || new RegExp(`["'“‘„«]${escapeRegExp(value)}[.!?]?["'”’“»]`).test(task)) return true;
    const isFigure = /^[\d.,:/-]+$/.test(recorded);
    return (
      !MORE_THAN_A_VALUE.test(value) &&
      (!isFigure || /\d/.test(value)) &&
      recorded.includes('@') === value.includes('@')
    );
  });
}

/**
 * Whether a task asks for other or more than a skill does, whatever a model makes of it. `rest` is the task without
 * its values. A doubt costs only the shortcut, since the agent then does the task.
 */
export function looksDifferent(skill: Skill, rest: string): boolean {
  const own = piecesOf(skill).join(' ');
  const told = rest.replace(REASON, '\0');
  const qualified = looksUp(own) ? told.replace(ASKING_WHEN, ' ') : told;
  if (QUALIFIERS.some((kind) => kind.test(qualified) && !kind.test(own))) return true;
  // A skill that is itself negative or conditional is not asked for by a task that is not.
  if (QUALIFIERS.slice(0, 2).some((kind) => kind.test(own) && !kind.test(rest))) return true;
  if (hasSecondJob(own, rest) || asksAboutTheJob(own, rest) || addsDetail(own, rest)) return true;
  if (actsOnTheJob(own, rest) || turnsValueRound(piecesOf(skill).join('\0'), rest)) return true;
  const [deletes, asksTo] = [own, rest].map((text) => DELETING.test(text));
  if (deletes !== asksTo && !REMOVING.test(deletes ? rest : own)) return true;
  const [known, said] = [wordsOf(own.toLowerCase()), wordsOf(rest.toLowerCase())];
  const added = said.filter((word) => !known.includes(word));
  const lacking = known.filter((word) => !said.includes(word));
  const tellsToChange = added.includes(said[0] ?? '') && CHANGES.includes(said[0] ?? '');
  if (tellsToChange && looksUp(own)) return true;
  // "The name" is what "rename" changes, and not its opposite.
  const verbs = added.filter(
    (word) => !/^(the|an?)$/.test(said[said.indexOf(word) - 1] ?? '') || !known.includes(`re${word}`),
  );
  if (verbs.some((word) => lacking.some((other) => areOpposite(word, other)))) return true;
  // The same words about another kind of thing: "invoice 7" for "order 7". The first word is the verb.
  const lastWords = (pieces: string[]) => pieces.slice(0, -1).map((piece) => wordsOf(piece.toLowerCase()).at(-1));
  const [kind = '', more] = lacking;
  const isKind =
    !more && added.length <= 2 && kind.length > 3 && kind !== known[0] && lastWords(piecesOf(skill)).includes(kind);
  if (isKind && added.some((word) => lastWords(rest.split('\0')).includes(word))) return true;
  // Where only the verb is another, a small model sees the same job whatever that verb is.
  const [verb = '', newVerb = ''] = [known[0], said[0]];
  const isReworded = lacking.join() === verb && added.join() === newVerb && verb !== '' && newVerb !== '';
  if (isReworded && !SYNONYMS.some((words) => words.includes(verb) && words.includes(newVerb))) return true;
  const hasOwnOperation = (some: string[], others: string[]) =>
    OPERATIONS.some(
      (words) => words.some((word) => some.includes(word)) && !words.some((word) => others.includes(word)),
    );
  if (hasOwnOperation(said, known) && hasOwnOperation(known, said)) return true;
  // A figure, an address, a name or a quotation that fills no parameter would be ignored by the script.
  const site = URL.parse(skill.url ?? '')?.hostname.replace(/^www\./, '') ?? '';
  const isSite = (word: string) => word.replace(/^www\./, '') === site || site.split('.').includes(word);
  const inSentences = rest.split(/[.!?:]\s+|^/).flatMap((sentence) => wordsOf(sentence.replace(/^\0/, 'x ')).slice(1));
  const names = inSentences.filter((word) => /^\p{Lu}./u.test(word));
  const isData = (word: string) => /\d|[.@]/.test(word) || names.some((name) => name.toLowerCase() === word);
  return added.some((word) => isData(word) && !isSite(word)) || (/["“«„]/.test(rest) && !/["“«„]/.test(own));
}
