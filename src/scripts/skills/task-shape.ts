import type { ReplyForm } from '../../core/model.ts';
import { wholly } from '../../core/page-text.ts';
import { namesUsed, PLACEHOLDER } from '../../core/placeholders.ts';
import { escapeRegExp, spacedWords } from '../../util/text.ts';
import type { Skill } from './skill.ts';

export type Values = Record<string, string>;

const QUOTES = `"'“”‘’„«»`;
const QUOTED_PLACEHOLDER = new RegExp(`[${QUOTES}](\\{\\{[^}]*\\}\\})[${QUOTES}]`, 'g');
const QUOTED = `"[^"]+"|“[^”]+”|„[^“]+“|«[^»]+»|'[^']+'`;

const plain = (text: string): string =>
  text
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/[.!。]$/, '');

/** The words of a skill's task around its values: one more piece than it has placeholders. */
export const piecesOf = ({ task }: Skill): string[] =>
  plain(task.replace(QUOTED_PLACEHOLDER, '$1'))
    .split(PLACEHOLDER)
    .filter((_, index) => index % 2 === 0);

/** The skill's task with something in the place of each value. */
function woven<Gap>(skill: Skill, gap: (name: string) => Gap, piece = (text: string) => text): (string | Gap)[] {
  const names = namesUsed(skill.task);
  return piecesOf(skill).flatMap((text, index) => [piece(text), ...names.slice(index, index + 1).map(gap)]);
}

/** As a model is shown it. */
export const outline = (skill: Skill): string => woven(skill, (name) => `<${name}>`).join('');

/** As a model is to reply. */
export const restated = (skill: Skill, values: Values): string =>
  woven(skill, (name) => JSON.stringify(values[name])).join('');

/** That reply, with each value held to the task's own words. */
export const formOf = (skill: Skill, task: string): ReplyForm =>
  woven(skill, (): ReplyForm => ['"', { slot: 'span', texts: [task] }, '"'])
    .flat()
    .filter(Boolean);

/** The values in a text that has the skill's own words. A value that the task names twice must be the same twice. */
function valuesIn(skill: Skill, text: string, gap: (name: string) => string, read: (found: string) => string) {
  const pattern = woven(skill, (name) => `(${gap(name)})`, escapeRegExp).join('');
  const [whole, ...found] = new RegExp(`^${pattern}$`, 'iu').exec(plain(text)) ?? [];
  const entries = namesUsed(skill.task).map((name, index) => [name, read(found[index] ?? '')] as const);
  const values: Values = Object.fromEntries(entries);
  return whole && entries.every(([name, value]) => values[name] === value) ? values : undefined;
}

export const readReply = (skill: Skill, reply: string): Values | undefined =>
  valuesIn(
    skill,
    reply,
    () => String.raw`"(?:[^"\\]|\\["\\])+"`,
    (quoted) => quoted.slice(1, -1).replace(/\\(.)/g, '$1'),
  );

/** What a value is, where that can be told at a glance: a name, or a figure, code or address with no space in it. */
function kindOf(value: string): string | undefined {
  if (/^\S*\d\S*$/.test(value) && !/\p{L}/u.test(value)) return `figure ${value.replace(/\d+([.,]\d+)*/g, '0')}`;
  if (/^[^\s@]+@[^\s@]+\w$/.test(value)) return 'address';
  if (/^[\p{L}\p{N}_-]*\d[\p{L}\p{N}_-]*$/u.test(value)) return 'code';
  const isName = /^\p{Lu}[\p{Ll}\p{M}][\p{L}\p{M}'’-]*( \p{Lu}[\p{Ll}\p{M}'’][\p{L}\p{M}'’-]*)*$/u.test(value);
  return isName ? `name ${value.split(' ').length}` : undefined;
}

/**
 * The values of a task that is in the skill's own words, where each is in quotes or of the kind that it was kept with.
 * Any other text in a value's place may be more than a value, as in "Ann Lee if she has left".
 */
export function readPlainly(skill: Skill, task: string): Values | undefined {
  const found = valuesIn(skill, task, () => '.+?', String);
  const entries = Object.entries(found ?? {}).map(([name, text]) => {
    if (new RegExp(`^(?:${QUOTED})$`).test(text)) return [name, text.slice(1, -1)];
    const kind = kindOf(text);
    return text === skill.values[name] || (kind && kind === kindOf(skill.values[name] ?? '')) ? [name, text] : [];
  });
  return found && entries.every(({ length }) => length > 0) ? Object.fromEntries(entries) : undefined;
}

/** A model tends to copy a little more than the value: the "'s account" after a name, or a figure's sign and unit. */
export function trimmed(skill: Skill, values: Values, task: string): Values {
  const said = spacedWords(piecesOf(skill).join(' '));
  const trim = (value: string, kind?: string) => {
    const own = kind ? value.replace(/['’]s( \p{Ll}+)*$/u, '') : value;
    if (kind !== 'figure 0') return own;
    const words = own.split(' ').filter((word) => /\d/.test(word) || !said.includes(spacedWords(word)));
    return words.join(' ').replace(/^[\p{Sc}#]/u, '');
  };
  // For "the <name> team", "the Red team" names Red.
  const withoutKind = (name: string, value: string) => {
    const kind = /^ \p{Ll}{4,}\b/u.exec(piecesOf(skill)[namesUsed(skill.task).indexOf(name) + 1] ?? '')?.[0];
    const own = value.replace(/['’]s$/, '');
    return kind && own.endsWith(kind) && !task.includes(own + kind) ? own.slice(0, -kind.length) : value;
  };
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [
      name,
      trim(withoutKind(name, value), kindOf(skill.values[name] ?? '')),
    ]),
  );
}

/** Each value as the task spells it, and the rest of the task. Undefined unless each has a place of its own there. */
export function placeValues(task: string, values: Values): { values: Values; rest: string } | undefined {
  let rest = task;
  const placed: Values = {};
  for (const [name, value] of Object.entries(values).sort(([, a], [, b]) => b.length - a.length)) {
    const found = value.trim() ? (wholly(value).exec(rest) ?? wholly(value, 'i').exec(rest)) : null;
    if (!found) return undefined;
    placed[name] = found[0];
    rest = `${rest.slice(0, found.index)}\0${rest.slice(found.index + found[0].length)}`;
  }
  // A value may be named again.
  for (const value of Object.values(placed)) rest = rest.replace(wholly(value, 'g'), '\0');
  return { values: placed, rest: rest.replace(new RegExp(`[${QUOTES}]\0[.!?]?[${QUOTES}]`, 'g'), '\0') };
}
