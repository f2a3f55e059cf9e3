import { escapeRegExp } from '../../../util/text.ts';
import type { TaskReading } from '../guide/task-reading.ts';
import type { Goal, Value } from './goal.ts';
import { inputTypeOf } from './shapes.ts';
import { bareContainer, nounFor, proper, withName } from './tidy-name.ts';

const NUMBERS = /^#?\d+((,| and|, and) #?\d+)+$/;

function tidyValue({ field, text }: Value, task: TaskReading): Value {
  // "room 12" for the field "room" is 12.
  const bare = text.replace(new RegExp(`^${escapeRegExp(field)} `, 'i'), '');
  if (inputTypeOf(bare)) return { field, text: bare };
  const [, noun, figure] = /^(\p{Ll}+) (\S+)$/u.exec(text) ?? [];
  if (noun && figure && inputTypeOf(figure)) return { field: noun, text: figure };
  // The model may have copied only the first of several.
  const [first = ''] = text.split(/,| /);
  const pattern = String.raw`${escapeRegExp(field)} (${escapeRegExp(first)}(?:, [^\s,]+)*,? and [^\s,.]+)(?=[,.]|$)`;
  const list = /^\p{L}+s$/u.test(field) && new RegExp(pattern, 'i').exec(task.outsideQuotes)?.[1];
  if (list) return { field, text: list.split(/,? and |, /).join(',') };
  const whole = task.values.find((value) => value.text.includes(text) && !/^\d/.test(value.text));
  const isOnItsOwn = task.values.some((value) => value.text === text) || task.wanted.split(text).length > 2;
  return { field, text: whole && !isOnItsOwn ? whole.text : text };
}

/** A word before the kind of a new record, as in "a private note", is one more thing to choose in its form. */
function qualitiesOf({ verb, kind, values }: Goal, task: TaskReading): Value[] {
  const pattern = new RegExp(String.raw`\ban? (?:new )?(\p{Ll}+) ${escapeRegExp(kind)}\b`, 'u');
  const text = verb === 'create' ? pattern.exec(task.outsideQuotes)?.[1] : undefined;
  const isTold = !text || task.hasKind(text, 'creating') || values.some((value) => value.text.includes(text));
  return isTold ? [] : [{ field: text, text, isChoice: true }];
}

/** What the task says that a value takes the place of, as in "it is Monday, not Friday". */
function formerIn(text: string, { values: [value, other] }: Goal): string | undefined {
  const end = String.raw`(?=[,;!?]|\.(?:\s|$)|$)`;
  const patterns = [
    String.raw`(?:, not|\binstead of|\brather than) (?:(?:in|on|at) )?(?:the )?["“]?([^,;!?"”]+?)["”]?${end}`,
    String.raw`\bfrom ["“]?([^,;!?"”]+?)["”]? to ["“]?${escapeRegExp(value?.text ?? '\0')}`,
  ];
  return other ? undefined : patterns.flatMap((pattern) => new RegExp(pattern).exec(text)?.[1] ?? [])[0];
}

/** Mends what code can tell is off in the model's reading. */
export function tidy(asRead: Goal, task: TaskReading, text: string): Goal[] {
  const read = withName(asRead, task);
  const { kind } = read;
  const noun = nounFor(read, task);
  const kinds = [kind, noun ?? ''];
  const common = task.stemsOf([kind, noun, ...task.lists.site].join(' '));
  const telling = (text: string | undefined) => {
    const isProper = task.values.some((value) => value.text === text);
    return isProper || task.stemsOf(text ?? '').some((stem) => !common.includes(stem)) ? text : undefined;
  };
  const given = read.values
    .filter(
      ({ text }, at) =>
        at === 0 ||
        !task.stemsOf(text).every((stem) => task.hasKind(stem, 'site')) ||
        !task.wanted.includes(`the ${text}`),
    )
    .map((value) => tidyValue(value, task))
    .filter(({ text }, at, all) => all.findIndex((other) => other.text === text) === at);
  const others = given.filter(({ text }) => text !== read.name && text !== read.inside);
  const isValue = others.length === 0 && given.some(({ text }) => text === read.name);
  const told = isValue ? undefined : telling(read.name);
  // A question may describe its subject with a name among other words.
  const name =
    read.verb === 'get' && !task.values.some(({ text }) => told && text.includes(told))
      ? told
      : proper(told, kinds, task);
  const place = read.inside ?? (read.verb === 'get' && !read.name ? undefined : bareContainer(read, task));
  // A place's last word is more often its kind than a part of its name.
  const container = proper(telling(place), [...kinds, place?.split(' ').at(-1) ?? ''], task);
  const isText =
    task.quoted.some(({ text }) => text === container) && !others[0] && given.some(({ text }) => text === container);
  // "A forum" is not a place on this site, as "the forum" would be.
  const isAny =
    new RegExp(String.raw`\ban? ${escapeRegExp(container ?? '')}\b`).test(task.wanted) &&
    !/\p{Lu}/u.test(container ?? '');
  const inside = container && !name?.includes(container) && !isText && !isAny ? container : undefined;
  const isMine =
    /\b(my|mine)\b/i.test(task.outsideQuotes) && (!name || task.hasKind(name, 'own') || !/[\p{Lu}\d]/u.test(name));
  const isOwn =
    read.verb === 'update' &&
    isMine &&
    task.hasKind(`${kind} ${task.outsideQuotes.replace(/\b(my|me|mine)\b(?! details)/gi, '')}`, 'own');
  const values = [...(others[0] ? others : given), ...qualitiesOf(read, task)];
  const goal = { ...read, noun, values, former: read.verb === 'update' ? formerIn(text, read) : undefined };
  if (isOwn) return [{ ...goal, name: undefined, inside: undefined, isOwn }];
  // A question's only subject may be given as its place.
  if (read.verb === 'get' && !name && inside) return [{ ...goal, name: inside, inside: undefined }];
  // In "our motto should be…", the kind is the field, and the model has made up another word for that.
  const [only, second] = values;
  const isField =
    only && !second && !task.sharedWith(only.field)[0] && task.sharedWith(kind)[0] && !task.hasKind(kind, 'site');
  if (read.verb === 'update' && !name && !inside && isField && task.hasKind(only.field, 'writing', 'naming')) {
    return [{ ...goal, name, inside, values: [{ ...only, field: kind }] }];
  }
  const names = NUMBERS.test(read.name ?? '') ? read.name?.match(/\d+/g) : undefined;
  return (names ?? [name]).map((one) => ({ ...goal, name: one, inside }));
}
