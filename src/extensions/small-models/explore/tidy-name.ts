import { escapeRegExp } from '../../../util/text.ts';
import type { TaskReading } from '../guide/task-reading.ts';
import type { Goal } from './goal.ts';

/** The task's own noun for the record, as in "a tag called…", "our supplier Acme" or "the Spring page". */
export function nounFor({ verb, name, values }: Goal, task: TaskReading): string | undefined {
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
export function proper(text: string | undefined, kinds: string[], task: TaskReading): string | undefined {
  const [only, other] = task.values.filter((value) => text && (text.includes(value.text) || value.text.includes(text)));
  if (!text || !only || other) return text;
  // At the start of a sentence, a name's first word does not stand out.
  const isCapitalised = text.split(' ').every((word) => /^\p{Lu}/u.test(word)) && text.includes(only.text);
  // In "Winter hours" only the first word stands out, and the name goes on unless its kind follows.
  const rest =
    text.startsWith(only.text) && /^(\p{Lu}|\d{4} )/u.test(text) ? text.slice(only.text.length).split(' ') : [];
  const isKind = (word: string) => kinds.some((kind) => task.stemsOf(kind).includes(task.stemsOf(word)[0] ?? ''));
  const end = rest.findIndex(
    (word, at) => at > 0 && (isKind(word) || !/^\p{Ll}+$/u.test(word) || !task.stemsOf(word)[0]),
  );
  const goesOn = rest[0] === '' && !task.quoted.includes(only);
  return isCapitalised ? text : only.text + (goesOn ? rest.slice(0, end < 0 ? undefined : end).join(' ') : '');
}

/** A model may give a record's name in the wrong place, or leave it out. */
export function withName(goal: Goal, task: TaskReading): Goal {
  const { verb, kind, name, inside } = goal;
  const [first, ...others] = goal.values;
  // "The broken lift ticket" may be read as a ticket inside the broken lift.
  const before = [inside, kind].find((words) => name && task.wanted.includes(`the ${words} ${name}`));
  if (name && before && /^\p{Ll}+$/u.test(name) && (before === inside || task.saySame(kind, inside ?? ''))) {
    return { ...goal, kind: name, name: before, inside: undefined };
  }
  // In "set the fee of Ann to 9", what follows "to" is the value and never the record.
  const isSwapped = first && ['of', 'for'].some((word) => task.wanted.includes(` ${word} ${first.text} to ${name}`));
  if (verb === 'update' && name && isSwapped) {
    const isKind = task.wanted.includes(`the ${inside} for ${first.text}`);
    const values = [{ ...first, text: name }, ...others];
    return { ...goal, name: first.text, values, ...(inside && isKind && { kind: inside, inside: undefined }) };
  }
  const [, noun, figure] = /^(\p{L}+) (\S*\d\S*)$/u.exec(first?.field ?? '') ?? [];
  if (verb === 'update' && !name && noun && figure && task.mentionOf(figure, false) >= 0) {
    return { ...goal, name: first?.text, values: [{ field: noun, text: figure }, ...others] };
  }
  // In "a user jo", the new record's name has no capital to tell it by.
  const pattern = String.raw`\b(?:an?|new) ${escapeRegExp(kind)} ([\p{Ll}\d._-]+)(?= \(|,| with\b)`;
  const bare = new RegExp(pattern, 'u').exec(task.outsideQuotes)?.[1];
  if (verb === 'create' && bare && task.stemsOf(bare)[0] && !goal.values.some(({ text }) => text === bare)) {
    return { ...goal, values: [{ field: kind, text: bare }, ...goal.values] };
  }
  const field = first?.field ?? '';
  const isRecord =
    first &&
    others[0] &&
    (task.saySame(field, kind) || (task.hasKind(field, 'naming') && task.sharedWith(field).length === 0));
  return verb === 'update' && !name && isRecord ? { ...goal, name: first.text, values: others } : goal;
}

/** A noun with no article after "in" is a name, though it has no capital. */
export function bareContainer({ name, kind, field, where, values }: Goal, task: TaskReading): string | undefined {
  const used = task.stemsOf(
    [name, kind, field, where, ...values.map(({ text }) => text), ...task.lists.site, ...task.lists.summing].join(' '),
  );
  const nouns = [
    ...task.outsideQuotes.matchAll(/\bin (\p{L}[\p{L}\p{N}-]*)(?=[,.?!]|$| (?:any|called|named|and|with|to)\b)/gu),
  ];
  return nouns.map(([, noun = '']) => noun).find((noun) => task.stemsOf(noun).some((stem) => !used.includes(stem)));
}
