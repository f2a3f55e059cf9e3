import { escapeRegExp } from '../../../util/text.ts';
import type { TaskReading } from '../guide/task-reading.ts';
import type { Goal, Value } from './goal.ts';
import { inputTypeOf } from './shapes.ts';

const NUMBERS = /^#?\d+((,| and|, and) #?\d+)+$/;

/** The task's own noun for the record, as in "a tag called…", "our supplier Acme" or "the Spring page". */
function nounFor({ verb, name, values }: Goal, task: TaskReading): string | undefined {
  const named = escapeRegExp(name ?? values[0]?.text ?? '\0');
  const patterns = [
    String.raw`\b(?:an?|the|new) (\p{Ll}+) (?:called|named|titled)\b`,
    String.raw`\b(?:an?|the|our|my|new) (\p{Ll}+),? ["“]?${named}`,
    String.raw`\b[Tt]he ["“]?${named}["”]? (\p{Ll}+)`,
  ];
  if (verb === 'create') patterns.push(String.raw`\ban? (?:new )?(\p{Ll}+)`);
  else patterns.push(String.raw`\b[Tt]he (\p{Ll}+) (?:about|for|on|that)\b`);
  const nouns = patterns.flatMap((pattern) => new RegExp(pattern, 'u').exec(task.wanted)?.[1] ?? []);
  return nouns.find((noun) => task.stemsOf(noun)[0] && !/^(should|must|needs?|\w+ed)$/.test(noun));
}

/** A name that the task capitalises or quotes is all of that, without the words around it. */
function proper(text: string | undefined, task: TaskReading): string | undefined {
  const [only, other] = task.values.filter((value) => text && (text.includes(value.text) || value.text.includes(text)));
  // At the start of a sentence, a name's first word does not stand out.
  const isCapitalised = text?.split(' ').every((word) => /^\p{Lu}/u.test(word)) && only && text.includes(only.text);
  return only && !other && !isCapitalised ? only.text : text;
}

function tidyValue({ field, text }: Value, task: TaskReading): Value {
  // "room 12" for the field "room" is 12.
  const bare = text.replace(new RegExp(`^${escapeRegExp(field)} `, 'i'), '');
  if (inputTypeOf(bare)) return { field, text: bare };
  const [, noun, figure] = /^(\p{Ll}+) (\S+)$/u.exec(text) ?? [];
  if (noun && figure && inputTypeOf(figure)) return { field: noun, text: figure };
  const isList = /^\p{L}+s$/u.test(field) && /^[^\s,]+(, [^\s,]+)*,? and [^\s,]+$/.test(text);
  if (isList && task.outsideQuotes.includes(text)) return { field, text: text.split(/,? and |, /).join(',') };
  const whole = task.values.find((value) => value.text.includes(text) && !/^\d/.test(value.text));
  const isOnItsOwn = task.values.some((value) => value.text === text) || task.wanted.split(text).length > 2;
  return { field, text: whole && !isOnItsOwn ? whole.text : text };
}

/** A model may give a record's name in the wrong place, or leave it out. */
function withName(goal: Goal, task: TaskReading): Goal {
  const [first, ...others] = goal.values;
  const [, noun, figure] = /^(\p{L}+) (\S*\d\S*)$/u.exec(first?.field ?? '') ?? [];
  if (goal.verb === 'update' && !goal.name && noun && figure && task.mentionOf(figure, false) >= 0) {
    return { ...goal, name: first?.text, values: [{ field: noun, text: figure }, ...others] };
  }
  // In "a user jo", the new record's name has no capital to tell it by.
  const bare = new RegExp(
    String.raw`\b(?:an?|new) ${escapeRegExp(goal.kind)} ([\p{Ll}\d._-]+)(?= \(|,| with\b)`,
    'u',
  ).exec(task.outsideQuotes)?.[1];
  if (goal.verb === 'create' && bare && task.stemsOf(bare)[0] && !goal.values.some(({ text }) => text === bare)) {
    return { ...goal, values: [{ field: goal.kind, text: bare }, ...goal.values] };
  }
  const field = first?.field ?? '';
  const isKind = task.saySame(field, goal.kind);
  const isRecord =
    first && others[0] && (isKind || (task.hasKind(field, 'naming') && task.sharedWith(field).length === 0));
  return goal.verb === 'update' && !goal.name && isRecord ? { ...goal, name: first.text, values: others } : goal;
}

/** A noun with no article after "in" is a name, though it has no capital. */
function bareContainer({ name, kind, field, where, values }: Goal, task: TaskReading): string | undefined {
  const used = task.stemsOf(
    [name, kind, field, where, ...values.map(({ text }) => text), ...task.lists.site, ...task.lists.summing].join(' '),
  );
  const nouns = [
    ...task.outsideQuotes.matchAll(/\bin (\p{L}[\p{L}\p{N}-]*)(?=[,.?!]|$| (?:any|called|named|and|with|to)\b)/gu),
  ];
  return nouns.map(([, noun = '']) => noun).find((noun) => task.stemsOf(noun).some((stem) => !used.includes(stem)));
}

/** Mends what code can tell is off in the model's reading. */
export function tidy(asRead: Goal, task: TaskReading): Goal[] {
  const read = withName(asRead, task);
  const { kind } = read;
  const noun = nounFor(read, task);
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
    read.verb === 'get' && !task.values.some(({ text }) => told && text.includes(told)) ? told : proper(told, task);
  const container = proper(
    telling(read.inside ?? (read.verb === 'get' && !read.name ? undefined : bareContainer(read, task))),
    task,
  );
  const inside = container && !name?.includes(container) ? container : undefined;
  const isMine =
    /\b(my|mine)\b/i.test(task.outsideQuotes) && (!name || task.hasKind(name, 'own') || !/[\p{Lu}\d]/u.test(name));
  const isOwn =
    read.verb === 'update' &&
    isMine &&
    task.hasKind(`${kind} ${task.outsideQuotes.replace(/\b(my|me|mine)\b/gi, '')}`, 'own');
  const goal = { ...read, noun, values: others[0] ? others : given };
  if (isOwn) return [{ ...goal, name: undefined, inside: undefined, isOwn }];
  // A question's only subject may be given as its place.
  if (read.verb === 'get' && !name && inside) return [{ ...goal, name: inside, inside: undefined }];
  const names = NUMBERS.test(read.name ?? '') ? read.name?.match(/\d+/g) : undefined;
  return (names ?? [name]).map((one) => ({ ...goal, name: one, inside }));
}
