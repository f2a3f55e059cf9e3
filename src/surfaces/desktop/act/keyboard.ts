import type { Chord } from '../backend.ts';
import type { Driver, ListedControl } from '../driver.ts';
import { refuse } from '../refuse.ts';
import { COMMAND, parseKeys } from './parse-keys.ts';
import { clickAt, pointOn } from './pointer.ts';

const FOCUS_MS = 500;
/** So many keys may be sent on one check of where they go. */
export const KEYS_AT_ONCE = 40;

/** Chords that the desktop takes for itself, to switch programs, start them or picture the screen. */
function isSystemChord({ modifiers, key }: Chord): boolean {
  const [ctrl, alt, meta, shift] = (['Ctrl', 'Alt', 'Meta', 'Shift'] as const).map((name) => modifiers.includes(name));
  if (process.platform === 'darwin') {
    const switches =
      ['Tab', 'Space', 'Escape'].includes(key) || (shift && /^[345q]$/.test(key)) || (alt && key === 'd');
    return Boolean(meta ? switches : ctrl && /^(?:Arrow|F\d)/.test(key));
  }
  if (meta || key === 'Meta' || (ctrl && (alt || key === 'Escape' || /^F(?:[1-3]|[7-9]|1\d)$/.test(key)))) return true;
  return Boolean(alt) && /^(?:Tab|Escape|Space|`|F(?!4$)\d+)$/.test(key);
}

/** Makes sure that keys would go to the window that was last seen. */
export async function holdKeyboard(driver: Driver): Promise<void> {
  const window = await driver.front();
  if ((await driver.backend.covers(window)).some(({ grabs }) => grabs)) throw refuse('keys-taken');
}

export async function pressChord(driver: Driver, chord: Chord): Promise<void> {
  await holdKeyboard(driver);
  await driver.backend.input.press(chord);
}

export async function focus(driver: Driver, target: ListedControl): Promise<void> {
  const focused = async () => (await driver.target(target.id)).widget.states.includes('focused');
  if (target.widget.states.includes('focused')) return;
  if ((await driver.backend.access.focus(target.widget.handle)) && (await driver.poll(FOCUS_MS, focused))) return;
  // A click would set off anything but a field.
  if (target.widget.role !== 'textbox' && target.widget.role !== 'spinbutton')
    throw refuse('cannot-focus', { id: target.id });
  await clickAt(driver, pointOn(driver, target));
}

export async function pressKeys(driver: Driver, keys: string, id?: number): Promise<undefined> {
  const chords = parseKeys(keys);
  if (driver.programs.limited && chords.some(isSystemChord)) throw refuse('system-keys');
  if (id !== undefined) await focus(driver, await driver.target(id));
  for (const chord of chords) {
    // With no limit on programs, the desktop's own shortcuts work even when no window is open.
    if (driver.sight.window || driver.programs.limited) await pressChord(driver, chord);
    else await driver.backend.input.press(chord);
    if (chord.modifiers.length > 0 || chord.key.length > 1 || chord === chords.at(-1)) await driver.settle();
  }
}

/** Closes the menu or dialog in front, or else goes back as in a file manager. */
export const goBack = (driver: Driver): Promise<undefined> =>
  pressKeys(driver, driver.sight.screen.front ? 'Escape' : COMMAND === 'Meta' ? 'Meta+[' : 'Alt+ArrowLeft');
