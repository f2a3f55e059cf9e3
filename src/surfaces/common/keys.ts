import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import { nearest } from '../../util/nearest.ts';

/** The modifier that shortcuts use on this system. */
export const COMMAND_KEY = process.platform === 'darwin' ? 'Meta' : 'Control';

/** How many chords one call may press, where each takes a round trip. */
export const MAX_CHORDS = 50;

/** The named keys of a computer's keyboard, as the DOM spells them. */
export const COMPUTER_KEYS = [
  ...'Enter Tab Escape Space Backspace Delete Insert Home End PageUp PageDown'.split(' '),
  ...'ArrowUp ArrowDown ArrowLeft ArrowRight Control Shift Alt Meta'.split(' '),
  ...Array.from({ length: 12 }, (_, index) => `F${index + 1}`),
];

const ALIASES = {
  return: 'Enter',
  esc: 'Escape',
  del: 'Delete',
  pgup: 'PageUp',
  pgdn: 'PageDown',
  up: 'ArrowUp',
  down: 'ArrowDown',
  left: 'ArrowLeft',
  right: 'ArrowRight',
  plus: '+',
  ctrl: 'Control',
  option: 'Alt',
  cmd: 'Meta',
  command: 'Meta',
  super: 'Meta',
  win: 'Meta',
  windows: 'Meta',
  mod: COMMAND_KEY,
  controlormeta: COMMAND_KEY,
};

const BLANKS = new Map(Object.entries({ ' ': 'Space', '\n': 'Enter', '\t': 'Tab' }));

/** The keys that one surface has. */
export interface Keyboard {
  names: readonly string[];
  /** The name or character that a spelling stands for, if there is such a key. */
  keyCalled(spelling: string): string | undefined;
  /** What a decoding grammar offers. By default, any text. */
  suggested?: string[];
}

const fold = (name: string): string => name.toLowerCase().replace(/(?<=\w)[ _-](?=\w)/g, '');

/** `aliases` are spellings that only this surface takes, or that mean another key here. `characters` have a key too. */
export function keyboardOf(
  names: readonly string[],
  aliases: Record<string, string> = {},
  characters = /^\P{Cc}$/u,
): Keyboard {
  const keys = new Map(names.map((name) => [fold(name), name]));
  for (const [alias, key] of Object.entries({ ...ALIASES, ...aliases })) keys.set(fold(alias), key);
  return {
    names,
    keyCalled(spelling) {
      const key = keys.get(fold(spelling)) ?? spelling;
      return names.includes(key) || characters.test(key) ? key : undefined;
    },
  };
}

/** Keys that go down in this order and come up in reverse. Each is one character, or a name of the keyboard. */
export type KeyChord = string[];

interface UnknownKey {
  key: string;
  /** The name that it may be a misspelling of. */
  match: string | undefined;
}

function parseChord(text: string, keyboard: Keyboard): KeyChord | UnknownKey {
  const chord: KeyChord = [];
  for (const name of text.split(/(?<=[^+])\+(?=.)/)) {
    const key = keyboard.keyCalled(name);
    if (!key) return { key: name, match: name.length > 2 ? nearest(name, keyboard.names) : undefined };
    // People write Ctrl+S for a small s.
    const isShortcut = /^[A-Z]$/.test(key) && (chord.includes('Control') || chord.includes('Meta'));
    chord.push(isShortcut ? key.toLowerCase() : key);
  }
  return chord;
}

export const isUnknown = (parsed: unknown[] | UnknownKey): parsed is UnknownKey => !Array.isArray(parsed);

/** One chord such as `Control+s`, or several with spaces between them. */
export function parseKeys(keys: string, keyboard: Keyboard): KeyChord[] | UnknownKey {
  const tight = keys
    .replace(/(?<=^|\w\+)\s$/, (blank) => BLANKS.get(blank) ?? blank)
    .trim()
    .replace(/\s+/g, ' ')
    // After a name, a plus sign joins a chord. After a character, as in "7 + 5", it is a key.
    .replace(/(?<=\w\w) ?\+ ?(?=\S)/g, '+');
  // A name may have spaces in it, as in "Page Down".
  const whole = parseChord(tight, keyboard);
  if (!isUnknown(whole)) return [whole];
  const chords: KeyChord[] = [];
  for (const text of tight.split(' ')) {
    const chord = parseChord(text, keyboard);
    if (isUnknown(chord)) return chord;
    chords.push(chord);
  }
  return chords;
}

const HELD_KEYS = ['Shift', 'Control', 'Alt', 'Meta'] as const;
export type HeldKey = (typeof HELD_KEYS)[number];

/** The keys to hold during a click, from a text such as `Control+Shift`. */
export function heldKeys(keys: string, keyboard: Keyboard): HeldKey[] {
  const names = keys.split(/[\s+,]+/).filter(Boolean);
  return [
    ...new Set(
      names.map((name) => {
        const key = HELD_KEYS.find((held) => held === keyboard.keyCalled(name));
        if (!key) throw new ActionError(message('errors/shared/cannot-hold', { key: name }));
        return key;
      }),
    ),
  ];
}

/** The same keys in their one spelling. What is not understood stays as it is, for the driver to refuse. */
export function normalizeKeys(keys: string, keyboard: Keyboard): string {
  const chords = parseKeys(keys, keyboard);
  if (isUnknown(chords)) return keys;
  return chords.map((chord) => chord.map((key) => (key === '+' ? 'Plus' : key)).join('+')).join(' ');
}
