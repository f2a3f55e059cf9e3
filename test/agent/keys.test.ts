import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keyKinds } from '../../src/extensions/confirm/keys.ts';

test('Enter is found in any spelling and any company, and a move of the focus before it', () => {
  const enter = fc.constantFrom('Enter', 'return', 'KEYCODE_ENTER', 'DPAD_CENTER', 'Control + Enter', 'NumpadEnter');
  const others = fc.array(fc.constantFrom('a', 'Tab', 'Shift+Tab', 'End', 'Space', 'ArrowDown'), { maxLength: 4 });
  const property = fc.property(others, enter, others, (before, key, after) => {
    const kinds = keyKinds([...before, key, ...after].join(' '));
    expect(kinds.indexOf('enter')).toBe(before.length);
    expect(kinds.slice(0, before.length).includes('move')).toBe(/Tab|Arrow/.test(before.join()));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  [' ', 'space'],
  ['\n', 'enter'],
  ['Page Down', 'look'],
  ['Control+c', 'look'],
  ['Delete', 'edit'],
  ['Alt+p', 'shortcut'],
  ['F9', 'shortcut'],
])('%j is of the kind %s', (keys, kind) => expect(keyKinds(keys)).toEqual([kind]));
