import type { Protocol } from 'devtools-protocol';
import { COMPUTER_KEYS, isUnknown, type Keyboard, type KeyChord, keyboardOf, parseKeys } from '../common/keys.ts';

type KeyEvent = Protocol.Input.DispatchKeyEventRequest;

interface Key {
  key: string;
  code: string;
  keyCode: number;
  text?: string;
  shifted?: boolean;
}

const KEY_CODES: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ContextMenu: 93,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

export const KEYBOARD: Keyboard = {
  ...keyboardOf([...COMPUTER_KEYS, 'ContextMenu']),
  suggested:
    'Enter Escape Tab ArrowDown ArrowUp ArrowLeft ArrowRight Backspace Space Control+a Control+c Control+v'.split(' '),
};

/** The keys of a US keyboard that are not letters: the plain and the shifted character, the code and the key code. */
const SIGNS: [string, string, number][] = [
  ...[...')!@#$%^&*('].map((sign, digit): [string, string, number] => [`${digit}${sign}`, `Digit${digit}`, 48 + digit]),
  [' ', 'Space', 32],
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  ['\'"', 'Quote', 222],
];

const MODIFIER_BITS: Record<string, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const SHIFT = 8;
const SHORTCUT = 2 | 4;

/** Named outright, as the keys that trigger them differ by platform. */
const EDITING_COMMANDS: Record<string, string> = {
  a: 'selectAll',
  c: 'copy',
  x: 'cut',
  v: 'paste',
  z: 'undo',
  y: 'redo',
};

function characterKey(text: string): Key {
  const upper = text.toUpperCase();
  if (/^[a-z]$/i.test(text))
    return { key: text, text, code: `Key${upper}`, keyCode: upper.charCodeAt(0), shifted: text === upper };
  const [signs = '', code = '', keyCode = 0] = SIGNS.find(([both]) => both.includes(text)) ?? [];
  return { key: text, text, code, keyCode, shifted: signs[1] === text };
}

function namedKey(key: string): Key {
  const keyCode = KEY_CODES[key];
  if (!keyCode) return characterKey(key === 'Space' ? ' ' : key);
  return { key, keyCode, code: key in MODIFIER_BITS ? `${key}Left` : key, ...(key === 'Enter' && { text: '\r' }) };
}

function stroke({ key, code, keyCode, text, shifted }: Key, held: number): [down: KeyEvent, up: KeyEvent] {
  const base = { key, code, windowsVirtualKeyCode: keyCode, modifiers: held | (shifted && !held ? SHIFT : 0) };
  const typed = held & ~SHIFT && key !== 'Enter' ? undefined : held === SHIFT ? text?.toUpperCase() : text;
  const command = held & SHORTCUT && !(held & ~SHORTCUT) ? EDITING_COMMANDS[key.toLowerCase()] : undefined;
  return [
    {
      ...base,
      type: typed ? 'keyDown' : 'rawKeyDown',
      ...(typed && { text: typed }),
      ...(command && { commands: [command] }),
    },
    { ...base, type: 'keyUp' },
  ];
}

export const characterEvents = (character: string): KeyEvent[] => stroke(characterKey(character), 0);

/** The bits of a mouse event that is made with these keys down. */
export const modifierBits = (held: readonly string[]): number =>
  held.reduce((bits, key) => bits | (MODIFIER_BITS[key] ?? 0), 0);

/** Each key going down, and then each coming up. */
export function chordEvents(chord: KeyChord): KeyEvent[] {
  const [downs, ups]: [KeyEvent[], KeyEvent[]] = [[], []];
  let held = 0;
  for (const key of chord.map(namedKey)) {
    held |= MODIFIER_BITS[key.key] ?? 0;
    const [down, up] = stroke(key, held);
    downs.push(down);
    ups.unshift(key.key in MODIFIER_BITS ? { ...up, modifiers: held & ~(MODIFIER_BITS[key.key] ?? 0) } : up);
  }
  return [...downs, ...ups];
}

/** The events for one chord, or for several with spaces between them. Undefined if a part is not a key. */
export function keyEvents(keys: string): KeyEvent[] | undefined {
  const chords = parseKeys(keys, KEYBOARD);
  return isUnknown(chords) ? undefined : chords.flatMap(chordEvents);
}
