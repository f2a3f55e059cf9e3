import { setTimeout as sleep } from 'node:timers/promises';
import type { Protocol } from 'devtools-protocol';
import { fault } from './faults.ts';
import { characterEvents, keyEvents } from './keys.ts';
import type { Tab } from './tab.ts';

/** Of a longer text, all but the end is inserted at once, as if pasted. */
const MAX_KEYED = 100;

export const sendKeys = (tab: Tab, events: Protocol.Input.DispatchKeyEventRequest[]): Promise<unknown> =>
  tab.answer(Promise.all(events.map((event) => tab.session.send('Input.dispatchKeyEvent', event))));

/** Puts text in at the caret with no key, as an input method does. */
export const insert = (tab: Tab, text: string): Promise<unknown> =>
  tab.answer(tab.session.send('Input.insertText', { text }));

export async function press(tab: Tab, keys: string): Promise<void> {
  const events = keyEvents(keys);
  if (!events) throw fault('unknown-key', { keys });
  await sendKeys(tab, events);
}

/** Breaks the line without the Enter key, which in a chat would send what is there so far. */
const breakLine = (tab: Tab): Promise<unknown> =>
  sendKeys(tab, [
    { type: 'rawKeyDown', key: 'Unidentified', commands: ['insertLineBreak'] },
    { type: 'keyUp', key: 'Unidentified' },
  ]);

async function typeLine(tab: Tab, line: string, keyed: number, pauseMs: number): Promise<void> {
  const characters = [...line];
  const pasted = characters.splice(0, Math.max(0, characters.length - keyed)).join('');
  if (pasted) await insert(tab, pasted);
  // What has no key, or would move the focus, is inserted the way an input method does it.
  const runs = characters.join('').match(/[\x20-\x7e]+|[^\x20-\x7e]+/gu) ?? [];
  for (const run of runs) {
    if (!/^[\x20-\x7e]/.test(run)) await insert(tab, run);
    else if (!pauseMs) await sendKeys(tab, [...run].flatMap(characterEvents));
    else {
      for (const character of run) {
        await sendKeys(tab, characterEvents(character));
        await sleep(pauseMs);
      }
    }
  }
}

/** Types into whatever has the focus. A pause after each key lets the timers of an input mask run. */
export async function typeText(tab: Tab, text: string, pauseMs = 0): Promise<void> {
  const lines = text.split('\n');
  for (const [index, line] of lines.entries()) {
    if (index) await breakLine(tab);
    const keyed = text.length <= MAX_KEYED ? MAX_KEYED : Number(index === lines.length - 1);
    await typeLine(tab, line, keyed, pauseMs);
  }
}
