import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { APPS } from './apps.ts';
import { KEYBOARD_TOP } from './system.ts';
import { HEIGHT, toXml, WIDTH } from './views.ts';

export const HELPER_KEYBOARD = 'com.android.adbkeyboard/.AdbIME';
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==',
  'base64',
);

const lines = (...parts) => ({ stdout: `${parts.flat().join('\n')}\n` });
const after = (args, flag) => args[args.indexOf(flag) + 1];

export const hierarchy = (system) =>
  `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">${toXml(system.root, system)}</hierarchy>`;

function input(system, [command, ...args]) {
  const numbers = args.map(Number);
  if (command === 'text') {
    if (args.length !== 1) return { stderr: 'Error: Invalid arguments for command: text\n', code: 255 };
    if (/[^ -~]/.test(args[0])) return { stderr: 'java.lang.NullPointerException\n', code: 255 };
    system.write(args[0].replaceAll('%s', ' '));
  } else if (command === 'keyevent') for (const code of args) system.key(code.replace('KEYCODE_', ''));
  else if (command === 'tap') system.tap(...numbers);
  else if (command === 'swipe') system.swipe(...numbers);
  else if (command === 'draganddrop') system.drag(...numbers);
  else if (command !== 'keycombination' || system.api < 31) return { stderr: `Error: Unknown command: ${command}\n` };
  else if (system.api < 33) for (const code of args) system.key(code.replace('KEYCODE_', ''));
}

/** Android 9 reports the focus and the keyboard in other places than later versions. */
function dumpsys(system, args) {
  const { app, activity, secure } = system.window;
  const title = `Window{1a2b3c u0 ${app}/${app}.${activity}}`;
  const focus = ['  mCurrentFocus=null', `  mCurrentFocus=${title}`];
  const modern = system.api > 28;
  const frame = system.keyboardShown ? `[0,${KEYBOARD_TOP}][${WIDTH},${HEIGHT}]` : '[0,0][0,0]';
  const display = [
    `    init=${WIDTH}x${HEIGHT} 420dpi cur=${WIDTH}x${HEIGHT}`,
    `      InsetsSource id=3 type=ime frame=${frame} visible=${system.keyboardShown}`,
  ];
  const reports = {
    'window displays': modern ? [...display, ...focus] : [],
    'window policy': modern
      ? ['    KeyguardServiceDelegate', `      showing=${Boolean(system.lock)}`]
      : [`    mShowingDream=false mDreamingLockscreen=${Boolean(system.lock)}`],
    'window windows': [
      '  Window #0 Window{4d5e6f u0 InputMethod}:',
      `    touchable region=SkRegion((0,${KEYBOARD_TOP},${WIDTH},${HEIGHT}))`,
      `  Window #1 ${title}:`,
      system.api < 35
        ? `      fl=LAYOUT_IN_SCREEN ${secure ? 'SECURE ' : ''}HARDWARE_ACCELERATED`
        : `      fl=8181${secure ? 2 : 0}100`,
      ...(modern ? [] : focus),
    ],
    input_method: [
      `  mShowRequested=false mInputShown=${system.keyboardShown}`,
      '  mStartInputHistory:',
      `     inputType=${system.focus?.multiline ? '0x1' : '0x20001'} imeOptions=0x6 fieldId=0x1`,
      '  mInputEditorInfo:',
      `    inputType=${system.focus?.multiline ? '0x20001' : '0x1'} imeOptions=0x6 privateImeOptions=null`,
    ],
    power: [`  mWakefulness=${system.asleep ? 'Asleep' : 'Awake'}`],
  };
  return lines(reports[args.join(' ')]);
}

function am(system, args) {
  if (args[0] === 'broadcast') {
    const heard = system.keyboards.current === HELPER_KEYBOARD && after(args, '-a') === 'ADB_INPUT_B64';
    if (heard) system.write(Buffer.from(after(args, 'msg'), 'base64').toString());
    return lines('Broadcast completed: result=0');
  }
  const app = after(args, args.includes('-n') ? '-n' : '-p').split('/')[0];
  if (!APPS[app]) return { stderr: 'Error: Activity not started, unable to resolve Intent\n' };
  system.launch(app);
  return lines('Status: ok');
}

function ime({ keyboards }, [command, ...args]) {
  if (command === 'list') return lines(args.includes('-a') ? keyboards.installed : keyboards.enabled);
  const [id] = args;
  if (command === 'enable') keyboards.enabled = [...keyboards.enabled, id];
  if (command === 'disable') keyboards.enabled = keyboards.enabled.filter((other) => other !== id);
  if (command !== 'set') return;
  if (!keyboards.enabled.includes(id)) return { stderr: `Unknown input method ${id} cannot be selected\n`, code: 255 };
  keyboards.current = id;
}

/** The programs of Android that the driver uses, as far as their source and documentation describe them. */
export const PROGRAMS = {
  am,
  dumpsys,
  getprop: (system) => lines(system.api),
  ime,
  input,
  cmd: () =>
    lines(Object.keys(APPS).flatMap((app, index) => [`  Activity #${index}:`, '    priority=0', `    ${app}/.Main`])),
  pm: () => lines(Object.keys(APPS).map((app) => `package:${app}`)),
  screencap(system, args) {
    if (args.includes('-p')) return { stdout: PNG };
    return { stdout: system.window.secure ? 'black' : createHash('sha1').update(hierarchy(system)).digest('hex') };
  },
  settings: (system) => lines(system.keyboards.current),
  uiautomator(system, [, file]) {
    writeFileSync(file, hierarchy(system));
    return lines(`UI hierchary dumped to: ${file}`);
  },
  wm(system, [command]) {
    if (command === 'size') return lines('Physical size: 1440x3200', `Override size: ${WIDTH}x${HEIGHT}`);
    if (system.lock === 'swipe') system.lock = undefined;
  },
};
