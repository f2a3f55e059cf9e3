import { z } from 'zod';
import { ErrandError } from '../../core/errors.ts';
import type { Role, RoleDefinition } from '../../core/role.ts';

import { ITEM, oneLine, rulesIn } from './rule-list.ts';

const reply = z.object({
  /** Numbers, from 1, of the rules that the new one repeats or contradicts. */
  replaces: z.array(z.number().int()).max(20),
  rule: z.string(),
});

/** The model names what to drop and never retypes the rest, so it cannot garble a rule that it leaves alone. */
export const behaviourMergeRole: RoleDefinition<z.output<typeof reply>> = { name: 'behaviour-merge', reply };

export type MergeRole = Role<{ rule: string; rules: string[]; similar: number[] }, z.output<typeof reply>>;

const FILLERS = new Set(
  `a an the and or but if of to in on at by for from with as is are be it its this that you your i me my we do don't not
  no never always only any all use when before after than then so should must please`.split(/\s+/),
);
const STEM_LENGTH = 5;

function topicOf(rule: string): Set<string> {
  const segments = [...new Intl.Segmenter('en', { granularity: 'word' }).segment(rule.toLowerCase())];
  const words = segments.flatMap(({ segment, isWordLike }) => (isWordLike && !FILLERS.has(segment) ? [segment] : []));
  return new Set(
    words.map((word) =>
      word
        .replace(/(?<=...)(ing|ed|s)$/, '')
        .replace(/e$/, '')
        .slice(0, STEM_LENGTH),
    ),
  );
}

/** How many of the telling words of `rule` are also in `other`, and what share of them that is. */
function overlap(rule: string, other: string): { count: number; share: number } {
  const [own, others] = [topicOf(rule), topicOf(other)];
  const count = [...own].filter((word) => others.has(word)).length;
  return { count, share: count / Math.max(1, own.size) };
}

function related(old: string, added: string): boolean {
  const { count, share } = overlap(added, old);
  return overlap(old, added).share >= 0.5 || (count >= 2 && share >= 0.5);
}

/** Adds a rule to a Markdown list. All but the items that it replaces stays byte for byte. */
export async function mergeRule(
  markdown: string,
  rule: string,
  merge: MergeRole,
  signal?: AbortSignal,
): Promise<string> {
  const rules = rulesIn(markdown);
  if (rules.some((old) => old.toLowerCase() === rule.toLowerCase())) return markdown;
  const similar = rules.flatMap((old, index) => (related(old, rule) ? [index + 1] : []));
  const answer = rules.length > 0 ? await merge({ rule, rules, similar }, signal) : { replaces: [], rule };
  const replaces = (index: number): boolean => answer.replaces.includes(index + 1);
  const dropped = rules.filter((_, index) => replaces(index));
  // The user's own words stand, unless the model has joined them with an older rule's.
  const wording = dropped.length > 0 && overlap(rule, answer.rule).share === 1 ? oneLine(answer.rule) : rule;
  const kept = [wording, ...rules.filter((_, index) => !replaces(index))];
  const lost = dropped.find((old) => !related(old, rule) && !kept.some((other) => overlap(old, other).share >= 0.8));
  if (lost !== undefined) {
    throw new ErrandError(
      'model',
      `The merge is refused, and nothing has changed: it would lose the unrelated rule "${lost}" ` +
        'To add yours beside the others, use "errand behaviour add --as-is".',
    );
  }
  if (dropped.length === 0) return `${markdown.trimEnd()}\n- ${wording}\n`.trimStart();
  const place = rules.findIndex((_, index) => replaces(index));
  let index = -1;
  return markdown.replace(ITEM, (item) => (++index === place ? `- ${wording}\n` : replaces(index) ? '' : item));
}

/** Adds a rule beside the others, without a model. */
export const keepAll: MergeRole = async ({ rule }) => ({ replaces: [], rule });
