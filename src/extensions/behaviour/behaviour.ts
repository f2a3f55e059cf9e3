import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ErrandError } from '../../core/errors.ts';
import { readText, writeAtomically } from '../../util/files.ts';
import { type MergeRole, mergeRule, oneLine } from './merge-rule.ts';

const VERSION = 1;
export const MAX_RULE_LENGTH = 1000;
const MAX_RULES_BYTES = 100_000;
const MAX_CHANGES = 100;

const CHANGE = z.object({
  time: z.string(),
  rule: z.string(),
  before: z.string(),
  after: z.string(),
  /** `before` was the default rules, not a file of the user's. */
  first: z.boolean(),
});
const HISTORY = z.object({ version: z.literal(VERSION), changes: z.array(CHANGE) });

type Change = z.output<typeof CHANGE>;

interface Proposal {
  rule: string;
  before: string;
  after: string;
  /** Empty if the rule is there already. */
  diff: string;
}

/** The user's lasting rules: a Markdown file that is theirs to edit, and the history of merges into it. */
export class Behaviour {
  readonly path: string;
  private readonly historyPath: string;
  private readonly defaults: () => string;

  constructor(folder: string, defaults: () => string) {
    this.path = join(folder, 'behaviour.md');
    this.historyPath = join(folder, 'behaviour-history.json');
    this.defaults = defaults;
  }

  /** Plain text, never a template. Undefined while the user has no rules of their own. */
  rules(): string | undefined {
    return existsSync(this.path) ? readText(this.path, MAX_RULES_BYTES) : undefined;
  }

  /** The rules in force. */
  current(): string {
    return this.rules() ?? `${this.defaults().trim()}\n`;
  }

  /** Changes nothing. Refuses a merge that would lose an unrelated rule. */
  async propose(text: string, merge: MergeRole, signal?: AbortSignal): Promise<Proposal> {
    const rule = oneLine(text).replace(/^[-*+]( |$)/, '');
    if (!rule) throw new ErrandError('input', 'The rule is empty. Give it as a sentence.');
    if (rule.length > MAX_RULE_LENGTH) {
      throw new ErrandError(
        'input',
        `The rule is over the limit of 1,000 characters. Shorten it, or edit ${this.path}.`,
      );
    }
    const before = this.current();
    const after = await mergeRule(before, rule, merge, signal);
    if (Buffer.byteLength(after) > MAX_RULES_BYTES) {
      throw new ErrandError('input', `The rules would be over the limit of 100,000 bytes. Shorten ${this.path}.`);
    }
    const { printDiff } = await import('../../prompts/print-diff.ts');
    return { rule, before, after, diff: printDiff(before, after) };
  }

  accept({ rule, before, after }: Proposal): void {
    if (this.current() !== before) {
      throw new ErrandError('input', `${this.path} has changed since this merge was made. Add the rule again.`);
    }
    if (after === before) return;
    const change = { time: new Date().toISOString(), rule, before, after, first: this.rules() === undefined };
    // The history goes first: a crash between the two then loses nothing.
    this.saveHistory([...this.history(), change].slice(-MAX_CHANGES));
    writeAtomically(this.path, after);
  }

  /** Takes back the last merge. Manual edits since then stay. */
  async undo(): Promise<Proposal> {
    const { applyPatch, structuredPatch } = await import('diff');
    const { printDiff } = await import('../../prompts/print-diff.ts');
    const changes = this.history();
    const change = changes.pop();
    if (!change) throw new ErrandError('input', 'There is nothing to undo.');
    const before = this.rules() ?? change.before;
    const reverse = structuredPatch('', '', change.after, change.before, '', '', { context: 0 });
    const after = before === change.before ? before : applyPatch(before, reverse);
    if (after === false) {
      throw new ErrandError('input', `The rule "${change.rule}" has been edited since. Change it in ${this.path}.`);
    }
    if (change.first && after === change.before) rmSync(this.path, { force: true });
    else if (after !== before) writeAtomically(this.path, after);
    this.saveHistory(changes);
    return { rule: change.rule, before, after, diff: printDiff(before, after) };
  }

  /** Oldest first. */
  history(): Change[] {
    if (!existsSync(this.historyPath)) return [];
    const text = readText(this.historyPath, 4 * MAX_CHANGES * MAX_RULES_BYTES);
    let stored: { version?: unknown } | null = null;
    try {
      stored = JSON.parse(text);
      return HISTORY.parse(stored).changes;
    } catch {
      const newer = Number(stored?.version) > VERSION;
      const fault = newer ? 'is from a newer Errand. Upgrade' : 'is damaged. Move it away to start a new history';
      throw new ErrandError('input', `${this.historyPath} ${fault}.`);
    }
  }

  private saveHistory(changes: Change[]): void {
    writeAtomically(this.historyPath, `${JSON.stringify({ version: VERSION, changes }, null, 2)}\n`);
  }
}
