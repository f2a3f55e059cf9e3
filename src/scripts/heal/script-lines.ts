import type { ScreenNode } from '../../core/screen.ts';
import { fold } from '../../util/text.ts';
import { parsePlain } from '../script/parse-plain.ts';

const STRING = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
/** The start of `control(…)`, as far as its name. */
const NAMED = new RegExp(
  String.raw`(?<=\bcontrol\(\s*)(${STRING})\s*,\s*((?:like\s*=\s*)?(?:f?(?:${STRING})|[^\s,()]+))`,
  'g',
);
const READ = new RegExp(String.raw`\btext\((?:f?(?:${STRING})|[^()"'])*\)`, 'g');
const EXPECTED = new RegExp(String.raw`^\s*expect_sent\(\s*(${STRING})`);

type Label = Pick<ScreenNode, 'role' | 'name'>;

function literal(source: string | undefined): string | undefined {
  const [{ expression } = {}] = parsePlain(source ?? '') ?? [];
  return expression?.kind === 'value' ? String(expression.value) : undefined;
}

const isLabel = ([, role, name]: RegExpMatchArray, label: Label): boolean =>
  literal(role) === label.role && fold(literal(name) ?? '\0') === fold(label.name);

const indentOf = (line: string): string => /^\s*/.exec(line)?.[0] ?? '';

/** A script's lines, by their numbers from 1, with the repairs that have been made to them. */
export class ScriptLines {
  private readonly lines: string[];
  private readonly repaired = new Map<number, { before: string[]; own: string[] }>();

  constructor(source: string) {
    this.lines = source.split('\n');
  }

  /** Undefined if nothing has been repaired. */
  get mended(): string | undefined {
    if (this.repaired.size === 0) return undefined;
    const lines = this.lines.flatMap((line, at) => {
      const repair = this.repaired.get(at + 1);
      return repair ? [...repair.before, ...repair.own] : line;
    });
    return lines.join('\n');
  }

  /** Whether it says, after each send, what was sent. */
  get checksSends(): boolean {
    return this.lines.some((line) => EXPECTED.test(line));
  }

  /** The lines that name a control in so many words. */
  naming(label: Label): number[] {
    return this.where((line) => [...line.matchAll(NAMED)].some((found) => isLabel(found, label)));
  }

  /** The lines that read the label `near`. */
  reading(near: string): number[] {
    return this.where((line) => line.match(READ)?.some((read) => read.includes(near)));
  }

  /** The next line that works a control. */
  after(number: number): string {
    return this.lines.slice(number).find((line) => !/^\s*#/.test(line) && line.match(NAMED)) ?? '';
  }

  /** The request that a line is expected to send. */
  requestOf(number: number | undefined): string | undefined {
    const next = this.lines.slice(number ?? this.lines.length).find((line) => !/^\s*(#|$)/.test(line));
    return literal(EXPECTED.exec(next ?? '')?.[1]);
  }

  /** Whether the script itself deals with a failure of this line. Of a line that is not known, whether it may. */
  isTried(number: number | undefined): boolean {
    if (number === undefined) return this.lines.some((line) => /^\s*try\s*:/.test(line));
    let depth = Number.POSITIVE_INFINITY;
    for (const line of this.lines.slice(0, number).reverse()) {
      if (!line.trim() || indentOf(line).length >= depth) continue;
      if (/^\s*try\s*:/.test(line)) return true;
      depth = indentOf(line).length;
    }
    return false;
  }

  /** Gives a control on a line another role and name, which `written` has as Python. */
  rename(number: number, old: Label, written: string): void {
    this.change(number, (line) => {
      const all = [...line.matchAll(NAMED)];
      const found = all.find((one) => isLabel(one, old)) ?? all.find(([, role]) => literal(role) === old.role);
      return found ? line.slice(0, found.index) + written + line.slice(found.index + found[0].length) : line;
    });
  }

  reread(number: number, near: string, written: string): void {
    this.change(number, (line) => {
      const reads = line.match(READ) ?? [];
      const old = reads.find((read) => read.includes(near)) ?? reads[0];
      return old ? line.replace(old, () => written) : line;
    });
  }

  insertBefore(number: number, added: string[]): void {
    if (added.length > 0) this.repair(number).before.push(...this.indented(number, added));
  }

  replace(number: number, instead: string[]): void {
    const isNested = indentOf(this.lines[number - 1] ?? '') !== '';
    this.repair(number).own = this.indented(number, instead.length === 0 && isNested ? ['pass'] : instead);
  }

  private change(number: number, edit: (line: string) => string): void {
    const repair = this.repair(number);
    repair.own = repair.own.map(edit);
  }

  private repair(number: number): { before: string[]; own: string[] } {
    const repair = this.repaired.get(number) ?? { before: [], own: this.lines.slice(number - 1, number) };
    this.repaired.set(number, repair);
    return repair;
  }

  private indented(number: number, lines: string[]): string[] {
    return lines.flatMap((line) => line.split('\n')).map((line) => indentOf(this.lines[number - 1] ?? '') + line);
  }

  private where(test: (line: string) => unknown): number[] {
    return this.lines.flatMap((line, at) => (!/^\s*#/.test(line) && test(line) ? at + 1 : []));
  }
}
