import { ActionError } from '../../../core/errors.ts';
import { message } from '../../../core/message.ts';
import { nearest } from '../../../util/nearest.ts';
import type { Phone } from '../phone.ts';
import { input } from './gestures.ts';

const KEYS_PER_COMMAND = 100;

/** Names as a browser has them, for the keys that Android calls something else. */
const ALIASES = new Map(
  Object.entries({
    return: 'ENTER',
    esc: 'ESCAPE',
    backspace: 'DEL',
    delete: 'FORWARD_DEL',
    end: 'MOVE_END',
    recents: 'APP_SWITCH',
    control: 'CTRL_LEFT',
    ctrl: 'CTRL_LEFT',
    shift: 'SHIFT_LEFT',
    alt: 'ALT_LEFT',
    meta: 'META_LEFT',
    ...Object.fromEntries(
      ['up', 'down', 'left', 'right'].flatMap((way) =>
        [way, `arrow${way}`].map((name) => [name, `DPAD_${way.toUpperCase()}`]),
      ),
    ),
  }),
);

/** There is no key here that turns the display off or places a call. */
const CODES = [
  ...ALIASES.values(),
  ...'ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789',
  ...'TAB SPACE BACK HOME MENU SEARCH MOVE_HOME PAGE_UP PAGE_DOWN DPAD_CENTER CUT COPY PASTE NOTIFICATION'.split(' '),
  ...'VOLUME_UP VOLUME_DOWN VOLUME_MUTE MEDIA_PLAY_PAUSE MEDIA_NEXT MEDIA_PREVIOUS MEDIA_STOP'.split(' '),
];

const fold = (name: string): string => name.toLowerCase().replace(/^keycode_|[\s_]/g, '');
const KEYS = new Map([...CODES.map((code) => [fold(code), code] as const), ...ALIASES]);

/** Android's names for `Enter`, `Control+a` or `KEYCODE_BACK`. */
export function parseKeys(keys: string): string[] {
  return keys.split('+').map((name) => {
    const code = KEYS.get(name === ' ' && keys === ' ' ? 'space' : fold(name));
    if (code) return code;
    const match = name.length > 2 ? nearest(fold(name), KEYS.keys()) : undefined;
    throw new ActionError(message('errors/android/unknown-key', { key: name, match }));
  });
}

const printCodes = (codes: string[]): string => codes.map((code) => `KEYCODE_${code}`).join(' ');

/** One after another. */
export async function pressKeys(phone: Phone, ...codes: string[]): Promise<void> {
  for (let start = 0; start < codes.length; start += KEYS_PER_COMMAND) {
    await input(phone, `keyevent ${printCodes(codes.slice(start, start + KEYS_PER_COMMAND))}`);
  }
}

export const pressTogether = (phone: Phone, codes: string[]): Promise<void> =>
  codes.length === 1 ? pressKeys(phone, ...codes) : input(phone, `keycombination ${printCodes(codes)}`);
