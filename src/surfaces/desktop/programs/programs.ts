import { readFileSync } from 'node:fs';
import { didYouMean, nearest } from '../../../util/nearest.ts';
import type { DesktopWindow } from '../backend.ts';
import { fault } from '../faults.ts';
import { installedPrograms } from './installed-programs.ts';
import { namesOf, type Program, simplify } from './program.ts';

const PROGRAMS_SHOWN = 30;

/** The processes that led to this one, such as its terminal. Only Linux tells. */
function ancestors(pid = process.ppid): number[] {
  if (process.platform !== 'linux' || !(pid > 1)) return [];
  try {
    return [pid, ...ancestors(Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/^PPid:\s*(\d+)/m)?.[1] ?? 0))];
  } catch {
    return [pid];
  }
}

const answersTo = ({ names, suite }: Program, name: string): boolean => names.includes(name) || suite === name;

/** The programs that the agent may see, open and touch. */
export class Programs {
  readonly limited: boolean;
  /** For the user, about names that may be misspelt. */
  readonly warnings: string[];
  /** The files and folders that it may open in them. */
  readonly allowPath: readonly string[];
  private readonly allowed: Set<string>;
  private readonly own = ancestors();

  constructor(allowApp: readonly string[], allowPath: readonly string[] = []) {
    this.allowPath = allowPath;
    const given = allowApp.map(simplify).filter(Boolean);
    this.limited = allowApp.length > 0;
    const installed = this.limited ? installedPrograms() : [];
    const named = installed.filter((program) => given.some((name) => answersTo(program, name)));
    this.warnings = allowApp
      .filter((name) => !named.some((program) => answersTo(program, simplify(name))))
      .map((name) => {
        const guess = didYouMean(
          name,
          installed.map((program) => program.name),
        );
        return `--allow-app "${name}" names no installed program, so it allows only open windows of that name.${guess}`;
      });
    this.allowed = new Set([...given, ...named.flatMap(({ names }) => names)]);
  }

  /** The terminal that runs Errand is left out unless it is named: keys sent there would end up in a shell. */
  maySee(window: DesktopWindow): boolean {
    return this.limited ? namesOf(window).some((name) => this.allowed.has(name)) : !this.own.includes(window.pid ?? 0);
  }

  usable(): Program[] {
    return installedPrograms().filter(({ names }) => !this.limited || names.some((known) => this.allowed.has(known)));
  }

  /** The installed programs that an everyday name fits best. */
  called(name: string): [Program, ...Program[]] {
    const wanted = simplify(name.replace(/^the\s+|\s+(?:app|application|program)$/gi, ''));
    const usable = this.usable();
    const tests: ((program: Program) => boolean)[] = [
      (program) => simplify(program.name) === wanted,
      (program) => answersTo(program, wanted),
      ({ kinds }) => kinds.includes(wanted),
      ({ names }) => wanted.length > 2 && names.some((known) => known.includes(wanted)),
    ];
    const [first, ...rest] = tests.map((test) => usable.filter(test)).find((found) => found.length > 0) ?? [];
    if (first) return [first, ...rest];
    const names = [...new Set(usable.map((program) => program.name))];
    const listing = { programs: names.slice(0, PROGRAMS_SHOWN), more: names.length > PROGRAMS_SHOWN };
    throw fault(this.limited ? 'not-allowed' : 'no-such-app', { name, match: nearest(name, names), ...listing });
  }
}
