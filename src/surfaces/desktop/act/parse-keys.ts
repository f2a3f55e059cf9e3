import { nearest } from '../../../util/nearest.ts';
import type { Chord, Modifier } from '../backend.ts';
import { refuse } from '../refuse.ts';

const MAX_CHORDS = 50;

export const COMMAND: Modifier = process.platform === 'darwin' ? 'Meta' : 'Ctrl';

const MODIFIERS = new Map<string, Modifier>([
  ...['ctrl', 'control'].map((name) => [name, 'Ctrl'] as const),
  ...['alt', 'option'].map((name) => [name, 'Alt'] as const),
  ...['meta', 'super', 'win', 'windows'].map((name) => [name, 'Meta'] as const),
  ...['cmd', 'command', 'mod', 'controlormeta'].map((name) => [name, COMMAND] as const),
  ['shift', 'Shift'],
]);

const NAMES = [
  ...'Enter Tab Escape Space Backspace Delete Insert Home End PageUp PageDown'.split(' '),
  ...'ArrowUp ArrowDown ArrowLeft ArrowRight'.split(' '),
  ...Array.from({ length: 12 }, (_, index) => `F${index + 1}`),
];

const KEYS = new Map([
  ...NAMES.map((name) => [name.toLowerCase().replace('arrow', ''), name] as const),
  ...Object.entries({ return: 'Enter', esc: 'Escape', del: 'Delete', pgup: 'PageUp', pgdn: 'PageDown', plus: '+' }),
]);

const BLANKS = new Map(Object.entries({ ' ': 'Space', '\n': 'Enter', '\t': 'Tab' }));

function parseChord(text: string): Chord {
  const parts = text.split(/\+(?!$)/);
  const last = parts.pop() ?? '';
  const unknown = (key: string) => refuse('unknown-key', { key, match: nearest(key, [...NAMES, 'Control', 'Shift']) });
  const modifiers = parts.map((part) => {
    const modifier = MODIFIERS.get(part.toLowerCase());
    if (!modifier) throw unknown(part);
    return modifier;
  });
  // People write Ctrl+S for a small s.
  if (/^\P{Cc}$/u.test(last)) return { modifiers, key: modifiers.length > 0 ? last.toLowerCase() : last };
  const name = last.toLowerCase().replace(/^arrow|_/g, '');
  const key = KEYS.get(name) ?? MODIFIERS.get(name);
  if (!key) throw unknown(last);
  return { modifiers, key };
}

/** One chord such as `Control+s`, or several with spaces between them. */
export function parseKeys(keys: string): Chord[] {
  const spelled = BLANKS.get(keys) ?? keys;
  const chords = spelled
    .trim()
    .replace(/(?<=\w\w) \+ (?=\S)/g, '+')
    .split(/\s+/);
  if (chords.length > MAX_CHORDS) throw refuse('too-many-keys', { limit: MAX_CHORDS });
  return chords.map(parseChord);
}
