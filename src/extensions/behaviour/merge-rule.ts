import { z } from 'zod';
import { ErrandError } from '../../core/errors.ts';
import type { Role, RoleDefinition } from '../../core/role.ts';
import { areAlike, carriesOn, isSaidIn, untouchedParts } from './compare-rules.ts';
import { ITEM, oneLine, rulesIn } from './rule-list.ts';

const reply = z.object({
  /** Numbers, from 1, of the rules that the new one repeats or contradicts. */
  replaces: z.array(z.number().int()).max(20),
  rule: z.string(),
});

/** The model names what to drop and never retypes the rest, so it cannot garble a rule that it leaves alone. */
export const behaviourMergeRole: RoleDefinition<z.output<typeof reply>> = { name: 'behaviour-merge', reply };

export type MergeRole = Role<{ rule: string; rules: string[]; similar: number[] }, z.output<typeof reply>>;

/** A model decides what a new rule replaces, or the user does: by words from each such rule, perhaps of none. */
export type Merge = MergeRole | readonly string[];

interface Merged {
  dropped: string[];
  wording: string;
}

function named(rules: string[], words: string): string {
  const [found, other] = rules.filter((old) => old.toLowerCase().includes(oneLine(words).toLowerCase()));
  if (found !== undefined && other === undefined && words.trim()) return found;
  const fault = found === undefined ? 'No saved rule holds' : 'More than one saved rule holds';
  throw new ErrandError('input', `${fault} "${words}". Quote words of the one to replace.`);
}

/** Whatever the model says, a rule goes only if the new one supersedes it or another carries it on. */
async function askToMerge(rules: string[], rule: string, merge: MergeRole, signal?: AbortSignal): Promise<Merged> {
  if (rules.length === 0) return { dropped: [], wording: rule };
  const similar = rules.flatMap((old, index) => (areAlike(old, rule) ? [index + 1] : []));
  const answer = await merge({ rule, rules, similar }, signal);
  const dropped = rules.filter((_, index) => answer.replaces.includes(index + 1));
  const others = rules.filter((old) => !dropped.includes(old));
  const owed = dropped.flatMap((old) =>
    untouchedParts(old, rule).flatMap((part) => (others.some((other) => carriesOn(other, part)) ? [] : { old, part })),
  );
  if (owed.length === 0) return { dropped, wording: rule };

  // The user's own words stand, unless the model has joined to them just what is owed.
  const wording = oneLine(answer.rule);
  const isFaithful =
    wording.toLowerCase().includes(rule.replace(/\.$/, '').toLowerCase()) &&
    isSaidIn(wording, [rule, ...owed.map(({ part }) => part)].join(' '));
  const lost = owed.find(({ part }) => !isFaithful || !carriesOn(wording, part));
  if (!lost) return { dropped, wording };
  const what = areAlike(lost.old, rule) ? 'some or all of the rule' : 'the unrelated rule';
  throw new ErrandError(
    'model',
    `The merge is refused, and nothing has changed: it would lose ${what} "${lost.old}" ` +
      'To add yours beside the others, use "errand behaviour add --as-is"; to replace that rule, --replace WORDS.',
  );
}

/** Adds a rule to a Markdown list. All but the items that it replaces stays byte for byte. */
export async function mergeRule(markdown: string, rule: string, merge: Merge, signal?: AbortSignal): Promise<string> {
  const rules = rulesIn(markdown);
  if (rules.some((old) => old.toLowerCase() === rule.toLowerCase())) return markdown;
  const { dropped, wording } =
    typeof merge === 'function'
      ? await askToMerge(rules, rule, merge, signal)
      : { dropped: merge.map((words) => named(rules, words)), wording: rule };
  if (dropped.length === 0) return `${markdown.trimEnd()}\n- ${wording}\n`.trimStart();
  let count = 0;
  return markdown.replace(ITEM, (item, text) =>
    !dropped.includes(oneLine(text)) ? item : count++ ? '' : `- ${wording}\n`,
  );
}
