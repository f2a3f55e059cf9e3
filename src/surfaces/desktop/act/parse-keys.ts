import {
  COMMAND_KEY,
  COMPUTER_KEYS,
  isUnknown,
  type KeyChord,
  keyboardOf,
  MAX_CHORDS,
  parseKeys,
} from '../../common/keys.ts';
import type { Chord, Modifier } from '../backend.ts';
import { fault } from '../faults.ts';

/** The backends' names for the keys that can be held. */
const MODIFIERS: Record<string, Modifier> = { Control: 'Ctrl', Shift: 'Shift', Alt: 'Alt', Meta: 'Meta' };

export const COMMAND: Modifier = COMMAND_KEY === 'Meta' ? 'Meta' : 'Ctrl';

/** Away from a Mac, Meta belongs to the desktop, so whoever writes Cmd means Control. */
export const KEYBOARD = keyboardOf(COMPUTER_KEYS, { cmd: COMMAND_KEY, command: COMMAND_KEY });

function toChord(keys: KeyChord): Chord {
  const modifiers = keys.slice(0, -1).map((key) => {
    if (!MODIFIERS[key]) throw fault('unknown-key', { key: keys.join('+') });
    return MODIFIERS[key];
  });
  const key = keys.at(-1) ?? '';
  // A backend would add Shift for a capital.
  return { modifiers, key: MODIFIERS[key] ?? (modifiers.length > 0 && key.length === 1 ? key.toLowerCase() : key) };
}

export function chordsOf(keys: string): Chord[] {
  const chords = parseKeys(keys, KEYBOARD);
  if (isUnknown(chords)) throw fault('unknown-key', { ...chords });
  if (chords.length > MAX_CHORDS) throw fault('too-many-keys', { limit: MAX_CHORDS });
  return chords.map(toChord);
}
