import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { KEYBOARD as android } from '../../src/surfaces/android/act/keys.ts';
import { KEYBOARD as browser } from '../../src/surfaces/browser/keys.ts';
import { normalizeKeys, parseKeys } from '../../src/surfaces/common/keys.ts';
import { KEYBOARD as desktop } from '../../src/surfaces/desktop/act/parse-keys.ts';

describe.each(Object.entries({ browser, android, desktop }))('%s', (_, keyboard) => {
  test.each([
    ['ctrl + S', 'Control+s'],
    ['page down', 'PageDown'],
    ['Shift + page_up', 'Shift+PageUp'],
    ['pgdn', 'PageDown'],
    ['Del', 'Delete'],
    ['arrow-left', 'ArrowLeft'],
    ['tab  tab return', 'Tab Tab Enter'],
    [' ', 'Space'],
    ['Control+\n', 'Control+Enter'],
    ['\t', 'Tab'],
    ['super+V', 'Meta+v'],
  ])('%j is %s', (keys, spelled) => expect(normalizeKeys(keys, keyboard)).toBe(spelled));

  test('a misspelt key comes with the name that was meant', () => {
    expect(parseKeys('Tab Control+Entr', keyboard)).toEqual({ key: 'Entr', match: 'Enter' });
  });

  test('the spelling that guards read means the keys that are pressed', () => {
    const piece = fc.constantFrom(...'ctrl Shift cmd esc plus page down u p V 7 + + é'.split(' '), ' ', ' ', '\n');
    const keys = fc.array(piece, { maxLength: 7 }).map((pieces) => pieces.join(''));
    fc.assert(
      fc.property(keys, (text) => {
        expect(parseKeys(normalizeKeys(text, keyboard), keyboard)).toEqual(parseKeys(text, keyboard));
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

test("Android's own codes name the same keys", () => {
  expect(normalizeKeys('KEYCODE_CTRL_LEFT+KEYCODE_V KEYCODE_DEL dpad_center', android)).toBe(
    'Control+v Backspace DpadCenter',
  );
});
