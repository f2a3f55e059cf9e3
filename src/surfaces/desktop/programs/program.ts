import type { DesktopWindow } from '../backend.ts';

/** Something installed that can be started. */
export interface Program {
  name: string;
  /** Every name that means this program and no other, simplified. */
  names: string[];
  /** What sort of program it is, such as "text editor", simplified. */
  kinds: string[];
  /** The command that it shares with the other programs of a suite, simplified. */
  suite?: string;
  /** The name of its `.desktop` file, and the class of its windows if that file gives it. */
  entry?: string;
  windowClass?: string;
  command: [string, ...string[]];
}

/** A name without its case, spaces, punctuation and file extension. */
export const simplify = (name: string): string =>
  name
    .toLowerCase()
    .replace(/\.(?:desktop|app|exe|lnk)$/, '')
    .replace(/[^\p{L}\p{N}+]/gu, '');

export const namesOf = ({ program, aliases }: DesktopWindow): string[] =>
  [program, ...aliases].map(simplify).filter(Boolean);

export const owns = (program: Program, window: DesktopWindow): boolean =>
  namesOf(window).some((name) => program.names.includes(name));
