import type { Chord } from '../backend.ts';
import type { Desktop, ListedControl } from '../desktop.ts';
import { fault } from '../faults.ts';
import { COMMAND, chordsOf } from './parse-keys.ts';
import { clickAt, surePointOn } from './pointer.ts';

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

const isPaste = ({ modifiers, key }: Chord): boolean =>
  key === 'v' ? modifiers.includes(COMMAND) : key === 'Insert' && modifiers.includes('Shift');

/** Makes sure that keys would go to the window that was last seen. */
export async function holdKeyboard(desktop: Desktop): Promise<void> {
  const window = await desktop.front();
  if ((await desktop.backend.covers(window)).some(({ grabs }) => grabs)) throw fault('keys-taken');
}

export async function pressChord(desktop: Desktop, chord: Chord): Promise<void> {
  await holdKeyboard(desktop);
  await desktop.backend.input.press(chord);
}

export async function focus(desktop: Desktop, target: ListedControl): Promise<void> {
  const focused = async () => (await desktop.target(target.id)).widget.states.includes('focused');
  if (target.widget.states.includes('focused')) return;
  if ((await desktop.backend.access.focus(target.widget.handle)) && (await desktop.poll(FOCUS_MS, focused))) return;
  // A click would set off anything but a field.
  if (target.widget.role !== 'textbox' && target.widget.role !== 'spinbutton')
    throw fault('cannot-focus', { id: target.id });
  await clickAt(desktop, await surePointOn(desktop, target));
}

export async function pressKeys(desktop: Desktop, keys: string, id?: number): Promise<undefined> {
  const chords = chordsOf(keys);
  if (desktop.programs.limited && chords.some(isSystemChord)) throw fault('system-keys');
  if (id !== undefined) await focus(desktop, await desktop.target(id));
  for (const chord of chords) {
    if (isPaste(chord)) await desktop.carried.beforePaste();
    // With no limit on programs, the desktop's own shortcuts work even when no window is open.
    if (desktop.snapshot.window || desktop.programs.limited) await pressChord(desktop, chord);
    else await desktop.backend.input.press(chord);
    if (chord.modifiers.length > 0 || chord.key.length > 1 || chord === chords.at(-1)) await desktop.settle();
  }
}

/** Closes the menu or dialog in front, or else goes back as in a file manager. */
export const goBack = (desktop: Desktop): Promise<undefined> =>
  pressKeys(desktop, desktop.snapshot.screen.front ? 'Escape' : COMMAND === 'Meta' ? 'Meta+[' : 'Alt+ArrowLeft');
