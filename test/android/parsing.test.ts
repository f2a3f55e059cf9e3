import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchApps } from '../../src/surfaces/android/act/app-names.ts';
import { textPieces } from '../../src/surfaces/android/act/text-pieces.ts';
import { serverAddress } from '../../src/surfaces/android/adb/server-address.ts';
import { parseDeviceState } from '../../src/surfaces/android/see/device-state.ts';
import { listViews } from '../../src/surfaces/android/see/list-views.ts';
import { parseDump } from '../../src/surfaces/android/see/parse-dump.ts';
import { label, page, toXml, view } from './rig/views.ts';

const check = (...args) => fc.assert(fc.property(...args), { seed: 9, numRuns: 200 });
const dumpOf = (root) => `<hierarchy rotation="1">${toXml(root, { app: 'test.app', api: 34 })}</hierarchy>`;
const listing = (root) => listViews(parseDump(dumpOf(root)).roots).entries;
const named = (root) => listing(root).map(({ node }) => `${node.role} ${node.name}`);

test('pieces of text add up to it, and none holds %s or half a character', () => {
  check(
    fc.string({ unit: fc.constantFrom('%', 's', ' ', '\n', 'a', '🙂') }),
    fc.integer({ min: 1, max: 9 }),
    (text, size) => {
      const pieces = textPieces(text, size);
      expect(pieces.join('')).toBe(text);
      for (const piece of pieces) expect(piece).toMatch(new RegExp(`^(?:\n|(?!.*%s)[^\n\\p{Cs}]{1,${size}})$`, 'u'));
    },
  );
});

test('any text survives a dump, with other output around it', () => {
  check(fc.string({ unit: 'grapheme' }), (text) => {
    const dump = parseDump(`WARNING: linker\n${dumpOf(label(text, [0, 0, 9, 9]))}UI hierchary dumped to: /dev/tty`);
    expect([dump.rotation, dump.roots[0].text]).toEqual([1, text]);
  });
  expect(parseDump('<hierarchy><node text="a&#0;\x1b&#55357;b"/></hierarchy>').roots[0].text).toBe('a���b');
});

test('no dump that is cut, at its end or within a tag, is taken for whole', () => {
  const xml = dumpOf(page(label('One', [0, 0, 9, 9]), label('Two', [0, 9, 9, 19])));
  check(fc.nat(xml.length - 1), (length) => parseDump(xml.slice(0, length)) === undefined);
  expect(parseDump(`${xml.slice(0, 200)}</hierarchy>`)).toBeUndefined();
});

test('every visible text and clickable view of any tree is listed', () => {
  const box = fc.tuple(fc.nat(900), fc.nat(2000), fc.nat(400), fc.nat(300)).map(([x, y, w, h]) => [x, y, x + w, y + h]);
  const { tree } = fc.letrec((tie) => ({
    tree: fc.record({
      type: fc.constantFrom('View', 'TextView', 'Button', 'ListView', 'Switch', 'EditText'),
      box,
      text: fc.stringMatching(/^[a-z]{0,6}$/),
      description: fc.constantFrom('', '', 'Icon'),
      tap: fc.boolean(),
      checked: fc.constantFrom(undefined, undefined, true),
      children: fc.oneof({ maxDepth: 3 }, fc.constant([]), fc.array(tie('tree'), { maxLength: 4 })),
    }),
  }));
  const flatten = (node) => [node, ...node.children.flatMap(flatten)];
  check(tree, (root) => {
    const entries = listing(root);
    const visible = flatten(root).filter(({ box: [left, top, right, bottom] }) => right > left && bottom > top);
    const printed = entries.map(({ node }) => `${node.name} ${node.value ?? ''}`).join('\n');
    for (const { text } of visible) expect(printed).toContain(text);
    const clickable = entries.filter((entry) => entry.control && entry.view.flags.has('clickable'));
    expect(clickable).toHaveLength(visible.filter(({ tap }) => tap).length);
  });
});

test('controls are named as each toolkit labels them', () => {
  const tap = true;
  const flatSwitch = [
    label('Backup', [40, 420, 400, 480]),
    view('View', [900, 400, 1040, 500], { tap, checked: false }),
  ];
  const flutter = view('Button', [0, 600, 1080, 700], { tap, description: 'Pears, ripe\nPears\n2 kg' });
  const menu = view('ListView', [0, 800, 500, 900], {}, [
    view('LinearLayout', [0, 800, 500, 900], {}, [label('Share', [9, 810, 200, 890])]),
  ]);
  const toolbar = view('ImageButton', [0, 0, 120, 120], { tap, id: 'openDrawer_button' });
  expect(named(page(flatSwitch, flutter, menu, label('Hidden', [0, 0, 0, 0]), toolbar))).toEqual([
    'button open drawer button',
    'switch Backup',
    'button Pears, ripe, 2 kg',
    'button Share',
  ]);
});

test('the state of the display is read in its older forms too', () => {
  const window = 'Window{9f u0 test.app/test.app.Pay}';
  const report = `  Window #2 ${window}:\n    mAttrs=WM.LayoutParams{ty=1 fl=#81812100}\n  mCurrentFocus=${window}
    InsetsSource type=ITYPE_IME frame=[0,1600][720,1600] visibleFrame=[0,0][0,0] visible=true\n mInputShown=true
    inputType=0x24001 imeOptions=0x40000004\n mShowingLockscreen=true`;
  expect(parseDeviceState(report)).toMatchObject({
    window: 'test.app/test.app.Pay',
    secure: true,
    locked: true,
    keyboardShown: false,
    enterBreaksLine: false,
  });
  expect(parseDeviceState('')).toMatchObject({ window: undefined, secure: false, locked: false, keyboardShown: false });
});

test.each([
  ['81812100', true],
  ['2000', true],
  ['81810100\n      pfl=2000', false],
  ['0x2100', true],
  ['DIM_BEHIND SECURE', true],
  ['FULLSCREEN ALT_FOCUSABLE_IM', false],
])('a window with fl=%s is secure: %s', (flags, secure) => {
  const window = 'Window{9f u0 test.app/test.app.Pay}';
  expect(parseDeviceState(`  Window #2 ${window}:\n      fl=${flags}\n  mCurrentFocus=${window}`).secure).toBe(secure);
});

test('what Enter does is told by the current field, and not by one in the history', () => {
  for (const [old, now, breaks] of [
    ['0x20001', '0x1', false],
    ['0x1', '0x20001', true],
  ]) {
    const past = (type) => `     inputType=${type} imeOptions=0x6 fieldId=0x1\n`;
    const current = (label) => `  ${label}:\n    inputType=${now} imeOptions=0x6 privateImeOptions=null\n`;
    const reports = [
      past(old) + past(now),
      past(old) + current('mInputEditorInfo') + past(old),
      current('curEditorInfo') + past(old),
      `${past(old)}${past(now)}  mInputEditorInfo: null\n`,
    ];
    expect(reports.map((report) => parseDeviceState(report).enterBreaksLine)).toEqual(Array(4).fill(breaks));
  }
});

test.each([
  ['Gmail', ['com.google.android.gm']],
  ['Google Maps', ['com.google.android.apps.maps']],
  ['YouTube', ['com.google.android.youtube']],
  ['YouTube Music', ['com.google.android.apps.youtube.music']],
  ['WhatsApp', ['com.whatsapp']],
  ['music', ['com.google.android.apps.youtube.music', 'com.spotify.music']],
  ['Spotify', ['com.spotify.music']],
  ['app', []],
])('the app name %s', (name, expected) => {
  const installed = [
    'google.android.gm',
    'google.android.apps.maps',
    'google.android.youtube',
    'google.android.apps.youtube.music',
    'spotify.music',
    'whatsapp',
  ];
  expect(
    matchApps(
      name,
      installed.map((app) => `com.${app}`),
    ),
  ).toEqual(expected);
});

test.each([
  [{}, { host: '127.0.0.1', port: 5037 }, true],
  [{ ANDROID_ADB_SERVER_PORT: '6000' }, { host: '127.0.0.1', port: 6000 }, true],
  [{ ADB_SERVER_SOCKET: 'tcp:6001', ANDROID_ADB_SERVER_PORT: '6000' }, { host: '127.0.0.1', port: 6001 }, true],
  [{ ADB_SERVER_SOCKET: 'tcp:lab.test:5037' }, { host: 'lab.test', port: 5037 }, false],
  [{ ADB_SERVER_SOCKET: 'tcp:[::1]:5037' }, { host: '::1', port: 5037 }, true],
  [{ ADB_SERVER_SOCKET: 'localfilesystem:/run/adb' }, { path: '/run/adb' }, true],
])('the server address for %o', (env, socket, local) => {
  expect(serverAddress(env)).toMatchObject({ socket, local });
});
