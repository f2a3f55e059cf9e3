import { quote } from '../../../core/print-screen.ts';
import type { Screen } from '../../../core/screen.ts';
import { shorten } from '../../../util/text.ts';
import type { DesktopWindow } from '../backend.ts';

const LABEL = 'other windows: ';
const WINDOWS_SHOWN = 10;
const TITLE_LENGTH = 70;

/** What `switch_window` calls a window. */
export const titleOf = ({ title, program }: DesktopWindow): string => shorten(title || program, TITLE_LENGTH);

export function otherWindowsFact(others: DesktopWindow[]): string[] {
  if (others.length === 0) return [];
  const more = others.length > WINDOWS_SHOWN ? ` (+${others.length - WINDOWS_SHOWN})` : '';
  const titles = others.slice(0, WINDOWS_SHOWN).map((window) => quote(titleOf(window)));
  return [LABEL + titles.join(', ') + more];
}

export function otherWindowsOn({ facts = [] }: Screen): string[] {
  const titles = facts.find((fact) => fact.startsWith(LABEL))?.match(/"(?:[^"\\]|\\.)*"/g) ?? [];
  return titles.map((title) => JSON.parse(title));
}
