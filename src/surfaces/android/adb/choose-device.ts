import { ErrandError } from '../../../core/errors.ts';
import { didYouMean } from '../../../util/nearest.ts';
import type { ListedDevice } from './adb-server.ts';

const printDevices = (devices: ListedDevice[]): string =>
  devices.map(({ serial, state }) => (state === 'device' ? serial : `${serial} (${state})`)).join(', ');

function explainState({ serial, state }: ListedDevice): string {
  if (state === 'unauthorized' || state === 'authorizing') {
    return `The Android device ${serial} is unauthorized. Unlock it and accept "Allow USB debugging?"; if it does not ask, revoke the USB debugging authorizations in Developer options and plug it in again.`;
  }
  if (state === 'offline' || state === 'connecting') {
    return `The Android device ${serial} is offline. Plug it in again or run \`adb reconnect offline\`; an emulator may still be starting.`;
  }
  if (state.startsWith('no permissions')) {
    return `This user may not use the Android device ${serial}. Install the udev rules (\`apt install android-sdk-platform-tools-common\`), join the group plugdev and plug it in again.`;
  }
  return `The Android device ${serial} is in ${state} mode. Restart it into Android.`;
}

/** The serial of the device to use: the one asked for, or the only one. Throws if it is not ready. */
export function chooseDevice(devices: ListedDevice[], asked: string | undefined): string {
  const [device, another] = asked ? devices.filter(({ serial }) => serial === asked) : devices;
  if (!device && asked) {
    const serials = devices.map(({ serial }) => serial);
    const others = devices.length
      ? `Connected: ${printDevices(devices)}.${didYouMean(asked, serials)}`
      : 'No device is.';
    throw new ErrandError(
      'setup',
      `The Android device "${asked}" is not connected. ${others} Check --device and ANDROID_SERIAL.`,
    );
  }
  if (!device) {
    throw new ErrandError(
      'setup',
      'No Android device is connected. Turn on USB debugging in its Developer options and plug it in, start an emulator, or run `adb connect HOST:PORT`.',
    );
  }
  if (another) {
    throw new ErrandError(
      'setup',
      `Several Android devices are connected: ${printDevices(devices)}. Pick one with --device SERIAL or ANDROID_SERIAL.`,
    );
  }
  if (device.state !== 'device') throw new ErrandError('setup', explainState(device));
  return device.serial;
}
