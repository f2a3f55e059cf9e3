import fc from 'fast-check';
import { expect, test } from 'vitest';
import { centreOf } from '../../src/core/geometry.ts';
import { chordsOf } from '../../src/surfaces/desktop/act/parse-keys.ts';
import { placeWindow } from '../../src/surfaces/desktop/linux/place-window.ts';
import { parseDesktopEntry } from '../../src/surfaces/desktop/programs/desktop-entry.ts';
import { toDesktop, toPicture } from '../../src/surfaces/desktop/see/picture.ts';
import { addressOf, parseAddress } from '../../src/surfaces/desktop/sheet/sheet.ts';

const holds = (property) => fc.assert(property, { seed: 9, numRuns: 300 });
const between = (min, max) => fc.integer({ min, max });
const point = fc.record({ x: between(-4000, 4000), y: between(-4000, 4000) });

test("a widget's place survives any scale, any monitor origin and any origin of the toolkit's", () => {
  const size = fc.record({ width: between(200, 1500), height: between(200, 1000) });
  holds(
    fc.property(point, point, size, fc.constantFrom(1, 1.25, 1.5, 2, 3), (origin, own, { width, height }, scale) => {
      const outline = { ...origin, width: Math.round(width * scale), height: Math.round(height * scale) };
      const framed = { ...outline, y: outline.y - 30, height: outline.height + 32 };
      const placement = placeWindow({ ...own, width, height }, [framed, outline]);
      const box = placement.toDesktop({ x: own.x + 100, y: own.y + 60, width: 40, height: 20 });
      const clicked = toDesktop(centreOf(toPicture(box, outline)), outline);
      expect(Math.abs(clicked.x - (origin.x + 120 * scale))).toBeLessThanOrEqual(1.5);
      expect(Math.abs(clicked.y - (origin.y + 70 * scale))).toBeLessThanOrEqual(1.5);
    }),
  );
});

test("a desktop entry's quoted arguments come back as they were", () => {
  const quoted = (word) =>
    `"${word
      .replace(/["`$\\]/g, '\\$&')
      .replaceAll('\\', '\\\\')
      .replaceAll('%', '%%')}"`;
  holds(
    fc.property(fc.array(fc.string(), { maxLength: 4 }), (words) => {
      const text = `[Desktop Entry]\nType=Application\nName=A\nExec=run ${words.map(quoted).join(' ')} %U\n[Desktop Action b]\nExec=other`;
      expect(parseDesktopEntry('a.desktop', text).command).toEqual(['run', ...words]);
    }),
  );
});

test('a launcher that many programs share is not a name for any of them', () => {
  const text = '[Desktop Entry]\nType=Application\nName=Notes\nExec=/usr/bin/flatpak run org.x.Notes';
  expect(parseDesktopEntry('org.x.Notes.desktop', text).names).toEqual(['notes', 'orgxnotes']);
  expect(parseDesktopEntry('org.x.Notes.desktop', `${text}\nHidden=true`)).toBeUndefined();
});

test.each([
  ['Ctrl + S', [{ modifiers: ['Ctrl'], key: 's' }]],
  ['control++', [{ modifiers: ['Ctrl'], key: '+' }]],
  ['shift+page_down', [{ modifiers: ['Shift'], key: 'PageDown' }]],
  [' ', [{ modifiers: [], key: 'Space' }]],
  ['7 + Return', ['7', '+', 'Enter'].map((key) => ({ modifiers: [], key }))],
])('the keys %j are understood', (keys, chords) => expect(chordsOf(keys)).toEqual(chords));

test('any other text is keys or advice, never a crash', () => {
  holds(
    fc.property(fc.string({ minLength: 1 }), (keys) => {
      try {
        expect(chordsOf(keys).every(({ key }) => key !== '')).toBe(true);
      } catch (error) {
        expect(error.name).toBe('ActionError');
      }
    }),
  );
});

test("a cell's address leads back to its place, and nothing else passes for one", () => {
  holds(
    fc.property(between(0, 1_048_575), between(0, 16_383), (row, column) => {
      expect(parseAddress(addressOf({ row, column }).toLowerCase())).toEqual({ row, column });
    }),
  );
  expect([25, 26, 701, 702, 16_383].map((column) => addressOf({ row: 0, column }))).toEqual([
    'Z1',
    'AA1',
    'ZZ1',
    'AAA1',
    'XFD1',
  ]);
  expect(['', 'A', '7', 'A0', 'A1:B2', 'Total1'].flatMap((text) => parseAddress(text) ?? [])).toEqual([]);
});
