import type { Device } from '../adb/device.ts';
import { fault } from '../faults.ts';
import { readDeviceState } from './device-state.ts';

const PNG_START = Buffer.from('89504e470d0a1a0a', 'hex');

/** Needs no dump, so it also shows a screen that never idles. */
export async function takeScreenshot(device: Device): Promise<Uint8Array> {
  const [{ bytes, stderr }, { secure, locked, asleep }] = await Promise.all([
    device.query('screencap -p'),
    readDeviceState(device),
  ]);
  // A lock screen may show the user's notifications.
  if (locked || asleep) throw fault('locked');
  // It would be black, with no error.
  if (secure) throw fault('secure-window');
  // A device with several displays prints a warning first.
  const start = bytes.indexOf(PNG_START);
  if (start < 0 || bytes.lastIndexOf('IEND') < start) {
    throw fault('screenshot-failed', { output: stderr.trim().slice(0, 200) });
  }
  return bytes.subarray(start);
}
