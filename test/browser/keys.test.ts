import fc from 'fast-check';
import { expect, test } from 'vitest';
import { characterEvents, keyEvents } from '../../src/surfaces/browser/keys.ts';

const SEEDED = { seed: 1, numRuns: 300 };

test('every printable character has a key that types it', () => {
  for (let code = 0x20; code < 0x7f; code++) {
    const [down] = characterEvents(String.fromCharCode(code));
    expect([down.text, down.windowsVirtualKeyCode > 0]).toEqual([String.fromCharCode(code), true]);
  }
});

test('a chord releases its keys in reverse, and leaves no modifier held', () => {
  const modifiers = fc.shuffledSubarray(['ctrl', 'Shift', 'ALT', 'cmd'], { minLength: 1 });
  const property = fc.property(modifiers, fc.constantFrom('a', '+', 'Enter', 'page down', 'F5'), (held, key) => {
    const events = keyEvents([...held, key].join('+'));
    const keys = events.map((event) => event.key);
    expect(keys).toHaveLength((held.length + 1) * 2);
    expect(keys).toEqual(keys.toReversed());
    expect(events.at(-1).modifiers).toBe(0);
  });
  fc.assert(property, SEEDED);
});

test.each(['', 'constructor', 'Control+', 'hello there'])('%j is not a key', (keys) => {
  expect(keyEvents(keys)).toBeUndefined();
});
