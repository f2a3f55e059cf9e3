import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ErrandError } from '../../core/errors.ts';
import { digest } from '../../util/digest.ts';
import { readText, writeAtomically } from '../../util/files.ts';
import { type Merge, mergeRule } from './merge-rule.ts';
import { oneLine, rulesIn, withoutRules } from './rule-list.ts';

const VERSION = 1;
export const MAX_RULE_LENGTH = 1000;
const MAX_RULES_BYTES = 100_000;
const MAX_CHANGES = 100;

const CHANGE = z.object({
  time: z.string(),
  rule: z.string(),
  before: z.string(),
  after: z.string(),
  /** There was no file yet. Release 0.1 began it with a copy of the prompt's rules, which is then `before`. */
  first: z.boolean(),
  /** It was taken back, and is kept so that it can be made again. */
  undone: z.boolean().optional(),
});
const HISTORY = z.object({ version: z.literal(VERSION), changes: z.array(CHANGE), copied: z.string().optional() });

type Change = z.output<typeof CHANGE>;

const idOf = ({ time, rule }: Change): string => digest([time, rule]).slice(0, 16);

interface Proposal {
  rule: string;
  before: string;
  after: string;
  /** Empty if the rule is there already. */
  diff: string;
}

function checkedSize(rules: string, path: string): string {
  if (Buffer.byteLength(rules) <= MAX_RULES_BYTES) return rules;
  throw new ErrandError('input', `The rules would be over the limit of 100,000 bytes. Shorten ${path}.`);
}

/** The rules that the user has saved: a Markdown file that is theirs to edit, and the history of merges into it. */
export class Behaviour {
  readonly path: string;
  private readonly historyPath: string;
  private readonly promptText: () => string;

  constructor(folder: string, promptText: () => string) {
    this.path = join(folder, 'behaviour.md');
    this.historyPath = join(folder, 'behaviour-history.json');
    this.promptText = promptText;
  }

  /** Plain text, never a template. Undefined while the user has no rules of their own. */
  saved(): string | undefined {
    return existsSync(this.path) ? readText(this.path, MAX_RULES_BYTES) : undefined;
  }

  /** The rules of the prompt `behaviour`, which the saved ones add to. */
  listed(): string[] {
    return rulesIn(this.promptText());
  }

  /** What the file began as, if that was a copy of the prompt's rules. A damaged history must not stop a run. */
  copied(): string {
    try {
      return this.readHistory().copied;
    } catch (error) {
      if (error instanceof ErrandError) return '';
      throw error;
    }
  }

  /** Changes nothing. Refuses a merge that would lose an unrelated rule. */
  async propose(text: string, merge: Merge, signal?: AbortSignal): Promise<Proposal> {
    const rule = oneLine(text).replace(/^[-*+]( |$)/, '');
    if (!rule) throw new ErrandError('input', 'The rule is empty. Give it as a sentence.');
    if (rule.length > MAX_RULE_LENGTH) {
      throw new ErrandError(
        'input',
        `The rule is over the limit of 1,000 characters. Shorten it, or edit ${this.path}.`,
      );
    }
    const before = this.saved() ?? '';
    const isListed = !this.copied() && this.listed().some((old) => old.toLowerCase() === rule.toLowerCase());
    const after = checkedSize(isListed ? before : await mergeRule(before, rule, merge, signal), this.path);
    const { printDiff } = await import('../../prompts/print-diff.ts');
    return { rule, before, after, diff: printDiff(before, after) };
  }

  accept({ rule, before, after }: Proposal): void {
    const saved = this.saved();
    if ((saved ?? '') !== before) {
      throw new ErrandError('input', `${this.path} has changed since this merge was made. Add the rule again.`);
    }
    if (after === before) return;
    const change = { time: new Date().toISOString(), rule, before, after, first: saved === undefined };
    const { changes, copied } = this.readHistory();
    // The history goes first: a crash between the two then loses nothing.
    this.saveHistory([...changes, change].slice(-MAX_CHANGES), change.first ? '' : copied);
    writeAtomically(this.path, after);
  }

  /** Takes back one merge, by default the last. Later merges and manual edits stay. */
  async undo(id?: string): Promise<Proposal> {
    const { applyPatch, structuredPatch } = await import('diff');
    const { printDiff } = await import('../../prompts/print-diff.ts');
    const { changes, copied } = this.readHistory();
    const change = changes.findLast((one) => !one.undone && (id === undefined || id === idOf(one)));
    if (!change) throw new ErrandError('input', id ? 'That rule was taken back already.' : 'There is nothing to undo.');
    const before = this.saved() ?? change.before;
    const reverse = structuredPatch('', '', change.after, change.before, '', '', { context: 0 });
    const after = before === change.before ? before : applyPatch(before, reverse);
    if (after === false) {
      throw new ErrandError(
        'input',
        `The rule "${change.rule}" has been edited since. Undo what replaced it, or change it in ${this.path}.`,
      );
    }
    change.undone = true;
    const isGone =
      (change.first && after === change.before) || (after === '' && !copied && changes.some(({ first }) => first));
    if (isGone) rmSync(this.path, { force: true });
    else if (after !== before) writeAtomically(this.path, after);
    this.saveHistory(changes, isGone ? '' : copied);
    return { rule: change.rule, before, after, diff: printDiff(before, after) };
  }

  /** Makes a merge again that was taken back, in the rules as they are now. */
  async redo(id: string): Promise<void> {
    const find = (changes: Change[]) => changes.find((one) => one.undone && idOf(one) === id);
    const old = find(this.readHistory().changes);
    const saved = this.saved();
    const [was, became] = [rulesIn(old?.before ?? ''), rulesIn(old?.after ?? '')];
    const rest = withoutRules(
      saved ?? '',
      was.filter((rule) => !became.includes(rule)),
    );
    const merged = await mergeRule(rest, became.find((rule) => !was.includes(rule)) ?? old?.rule ?? '', []);
    const { changes, copied } = this.readHistory();
    const change = find(changes);
    if (!change || this.saved() !== saved)
      throw new ErrandError('input', 'The rules have changed meanwhile. Look again.');
    const after = checkedSize(saved === change.before ? change.after : merged, this.path);
    Object.assign(change, { before: saved ?? '', after, first: saved === undefined, undone: undefined });
    this.saveHistory(changes, change.first ? '' : copied);
    writeAtomically(this.path, after);
  }

  /** The merges that stand, oldest first. */
  history(): Change[] {
    return this.readHistory().changes.filter(({ undone }) => !undone);
  }

  /** The same with those that were taken back, each with the id that `undo` and `redo` take. */
  everyChange(): (Change & { id: string })[] {
    return this.readHistory().changes.map((change) => ({ ...change, id: idOf(change) }));
  }

  private readHistory(): { changes: Change[]; copied: string } {
    if (!existsSync(this.historyPath)) return { changes: [], copied: '' };
    const text = readText(this.historyPath, 4 * MAX_CHANGES * MAX_RULES_BYTES);
    let stored: { version?: unknown } | null = null;
    try {
      stored = JSON.parse(text);
      const { changes, copied } = HISTORY.parse(stored);
      return { changes, copied: copied ?? changes.findLast(({ first }) => first)?.before ?? '' };
    } catch {
      const newer = Number(stored?.version) > VERSION;
      const fault = newer ? 'is from a newer Errand. Upgrade' : 'is damaged. Move it away to start a new history';
      throw new ErrandError('input', `${this.historyPath} ${fault}.`);
    }
  }

  private saveHistory(changes: Change[], copied: string): void {
    writeAtomically(this.historyPath, `${JSON.stringify({ version: VERSION, changes, copied }, null, 2)}\n`);
  }
}
