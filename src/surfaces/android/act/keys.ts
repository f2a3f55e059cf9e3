import { isUnknown, keyboardOf, MAX_CHORDS, parseKeys } from '../../common/keys.ts';
import { fault } from '../faults.ts';
import type { Phone } from '../phone.ts';
import { input } from './gestures.ts';

const KEYS_PER_COMMAND = 100;

/** Android 13. Android 12 has `keycombination` too, but sends each key with no modifier held. */
const FIRST_WITH_CHORDS = 33;

const CHARACTERS = 'abcdefghijklmnopqrstuvwxyz0123456789';

/** The keys that Android calls something else. */
const RENAMED: Record<string, string> = {
  Backspace: 'DEL',
  Delete: 'FORWARD_DEL',
  End: 'MOVE_END',
  Recents: 'APP_SWITCH',
  Control: 'CTRL_LEFT',
  Shift: 'SHIFT_LEFT',
  Alt: 'ALT_LEFT',
  Meta: 'META_LEFT',
  ArrowUp: 'DPAD_UP',
  ArrowDown: 'DPAD_DOWN',
  ArrowLeft: 'DPAD_LEFT',
  ArrowRight: 'DPAD_RIGHT',
};

/** There is no key here that turns the display off or places a call. */
const NAMES = [
  ...Object.keys(RENAMED),
  ...'Enter Escape Tab Space Back Home Menu Search MoveHome PageUp PageDown DpadCenter Cut Copy Paste'.split(' '),
  ...'Notification VolumeUp VolumeDown VolumeMute MediaPlayPause MediaNext MediaPrevious MediaStop'.split(' '),
];

const codeOf = (key: string): string => RENAMED[key] ?? key.replace(/(?<=.)[A-Z]/g, '_$&').toUpperCase();

const ALIASES = Object.fromEntries([
  ...[...NAMES, ...CHARACTERS].map((key) => [`KEYCODE_${codeOf(key)}`, key]),
  // Without its prefix, DEL is the Delete key, as on every other surface.
  ...Object.entries(RENAMED).flatMap(([key, code]) => (code === 'DEL' ? [] : [[code, key]])),
  ...['mod', 'controlormeta'].map((name) => [name, 'Control']),
]);

export const KEYBOARD = keyboardOf(NAMES, ALIASES, /^[a-z\d]$/i);

/** Android's codes for each chord of `keys`. */
export function keyCodes(keys: string): string[][] {
  const chords = parseKeys(keys, KEYBOARD);
  if (isUnknown(chords)) throw fault('unknown-key', { ...chords });
  if (chords.length > MAX_CHORDS) throw fault('too-many-keys', { limit: MAX_CHORDS });
  return chords.map((chord) => chord.map(codeOf));
}

const printCodes = (codes: string[]): string => codes.map((code) => `KEYCODE_${code}`).join(' ');

/** One after another. */
export async function pressKeys(phone: Phone, ...codes: string[]): Promise<void> {
  for (let start = 0; start < codes.length; start += KEYS_PER_COMMAND) {
    await input(phone, `keyevent ${printCodes(codes.slice(start, start + KEYS_PER_COMMAND))}`);
  }
}

/** Refuses before any key is pressed, since Control+a would otherwise type an "a". */
export async function requireChords(phone: Phone, chords: string[][]): Promise<void> {
  if (chords.every((codes) => codes.length === 1)) return;
  const { stdout } = await phone.query('getprop ro.build.version.sdk');
  if (!(Number(stdout) >= FIRST_WITH_CHORDS)) throw fault('unsupported');
}

export const pressTogether = (phone: Phone, codes: string[]): Promise<void> =>
  codes.length === 1 ? pressKeys(phone, ...codes) : input(phone, `keycombination ${printCodes(codes)}`);
