import { areaOf, between } from '../../../core/geometry.ts';
import type { Bounds } from '../../../core/screen.ts';
import type { Device } from '../adb/device.ts';
import { parseBounds } from './parse-bounds.ts';

/** What the system says about the display. It costs a fraction of a dump, and any part may be missing. */
export interface DeviceState {
  /** The focused window's title: `package/activity` for an app. */
  window: string | undefined;
  /** Screenshots of it come out black. */
  secure: boolean;
  locked: boolean;
  asleep: boolean;
  keyboardShown: boolean;
  /** What the keyboard covers. */
  keyboard: Bounds | undefined;
  /** In the focused field, Enter makes a new line and sends nothing. */
  enterBreaksLine: boolean;
  /** As it is turned now. */
  display: Bounds | undefined;
  date: string | undefined;
  /** A digest of the display's pixels. */
  pixels: string | undefined;
}

const FLAG_SECURE = 0x2000;
const TEXT_FLAG_MULTI_LINE = 0x20000;
const IME_ACTION_SEND = 4;

const STATE_COMMANDS = [
  // The focus is under `windows` up to Android 9, and under `displays` from then on.
  'dumpsys window displays',
  'dumpsys window policy',
  'dumpsys window windows',
  "dumpsys input_method | grep -E 'mInputShown=|inputType=|EditorInfo:'",
  'dumpsys power | grep mWakefulness=',
  "date '+date=%a %Y-%m-%d %H:%M'",
];
const PIXELS_COMMAND = 'echo "pixels=$(screencap | md5sum)"';

const windowEntry = (report: string, title: string): string | undefined =>
  report.split(/^ +Window #\d+ /m).find((entry) => /^Window\{\S+ \S+ (.*)\}:/.exec(entry)?.[1] === title);

/** The flags are names, or a hexadecimal number with or without a prefix. */
function isSecure(entry = ''): boolean {
  const [, hex, names = ''] = /\bfl=(?:(?:#|0x)?([\da-f]+)\b|(.*))/.exec(entry) ?? [];
  return hex ? (Number.parseInt(hex, 16) & FLAG_SECURE) !== 0 : /\bSECURE\b/.test(names);
}

/** The dump begins with a history of fields, the oldest first. The current one, where it is told, is an `EditorInfo`. */
function enterBreaksLine(report: string): boolean {
  const fields = [...report.matchAll(/(EditorInfo:\s+)?inputType=(0x[\da-f]+)(?: imeOptions=(0x[\da-f]+))?/g)];
  const [, , inputType, imeOptions] = fields.find(([, isCurrent]) => isCurrent) ?? fields.at(-1) ?? [];
  return (Number(inputType) & TEXT_FLAG_MULTI_LINE) !== 0 && (Number(imeOptions) & 0xff) !== IME_ACTION_SEND;
}

function isLocked(report: string): boolean {
  const showing = /KeyguardServiceDelegate\s+showing=(\w+)/.exec(report)?.[1];
  if (showing) return showing === 'true';
  return /(?:m(?:Showing|Dreaming)Lockscreen|isKeyguardShowing|mKeyguardShowing|isStatusBarKeyguard)=true/.test(report);
}

function keyboardOf(report: string): Pick<DeviceState, 'keyboardShown' | 'keyboard'> {
  // The inset is what is drawn; `mInputShown` only records what was last asked for.
  const inset = /type=(?:ime|ITYPE_IME) frame=(\S+).*? visible=(\w+)/.exec(report);
  const box = parseBounds(
    inset?.[1] ?? /touchable region=SkRegion\((\S+?\))/.exec(windowEntry(report, 'InputMethod') ?? '')?.[1],
  );
  const keyboardShown = inset ? inset[2] === 'true' && areaOf(box) > 0 : /mInputShown=true/.test(report);
  return { keyboardShown, keyboard: keyboardShown && areaOf(box) > 0 ? box : undefined };
}

export function parseDeviceState(report: string): DeviceState {
  const window = /mCurrentFocus=Window\{\S+ \S+ (.*)\}/.exec(report)?.[1];
  const [, width, height] = /\bcur=(\d+)x(\d+)/.exec(report) ?? [];
  return {
    window,
    secure: window !== undefined && isSecure(windowEntry(report, window)),
    locked: isLocked(report),
    asleep: /mWakefulness=(?:Asleep|Dozing|Dreaming)/.test(report),
    ...keyboardOf(report),
    enterBreaksLine: enterBreaksLine(report),
    display: width ? between(0, 0, Number(width), Number(height)) : undefined,
    date: /^date=(.+)/m.exec(report)?.[1],
    pixels: /^pixels=(\w+)/m.exec(report)?.[1],
  };
}

export async function readDeviceState(
  device: Device,
  { pixels = false, signal }: { pixels?: boolean; signal?: AbortSignal } = {},
): Promise<DeviceState> {
  const commands = [STATE_COMMANDS.join('; '), ...(pixels ? [PIXELS_COMMAND] : [])];
  const outputs = await Promise.all(commands.map((command) => device.query(command, signal)));
  return parseDeviceState(outputs.map(({ stdout }) => stdout).join('\n'));
}

/** For a device whose state does not give the display. `wm size` ignores rotation, and its last line wins. */
export async function readDisplaySize(
  device: Device,
  rotation: number,
  signal?: AbortSignal,
): Promise<Bounds | undefined> {
  const size = [...(await device.query('wm size', signal)).stdout.matchAll(/size: (\d+)x(\d+)/g)].at(-1);
  if (!size) return undefined;
  const [width, height] = [Number(size[1]), Number(size[2])];
  return rotation % 2 ? between(0, 0, height, width) : between(0, 0, width, height);
}
