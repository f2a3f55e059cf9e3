import { ActionError, ErrandError } from '../../core/errors.ts';
import { hasHelperKeyboard } from './act/helper-keyboard.ts';
import { ADB_MISSING, findAdb } from './adb/adb-program.ts';
import { listDevices } from './adb/adb-server.ts';
import { chooseDevice } from './adb/choose-device.ts';
import { Device } from './adb/device.ts';
import { serverAddress } from './adb/server-address.ts';
import { readDeviceState } from './see/device-state.ts';
import type { AndroidSettings } from './settings.ts';
import { explainLock, explainNoServer } from './setup-faults.ts';

interface Finding {
  ok: boolean;
  text: string;
}

async function* examine(settings: AndroidSettings, env: NodeJS.ProcessEnv): AsyncGenerator<Finding> {
  const address = serverAddress(env);
  const devices = await listDevices(address);
  if (!devices) {
    const program = findAdb(env);
    const idle = `adb is at ${program}, but its server is not running, so no device was looked for. A run starts it, as does \`adb start-server\`.`;
    yield { ok: false, text: !address.local ? explainNoServer(address) : program ? idle : ADB_MISSING };
    return;
  }
  yield { ok: true, text: `The adb server answers at ${address.text}.` };

  const device = new Device(address, chooseDevice(devices, settings.device ?? env.ANDROID_SERIAL));
  await device.requireShellProtocol();
  const { locked } = await readDeviceState(device);
  yield { ok: !locked, text: locked ? explainLock(device.serial) : `The Android device ${device.serial} is ready.` };

  if ((await device.query('command -v uiautomator')).code !== 0) {
    yield {
      ok: false,
      text: 'It has no uiautomator, so its screen cannot be read. Use a device with a standard Android build.',
    };
  }
  const typing = (await hasHelperKeyboard(device))
    ? 'It has ADBKeyBoard, so text in any script can be typed.'
    : 'Only ASCII text can be typed on it. For other text, install ADBKeyBoard (github.com/senzhk/ADBKeyBoard).';
  yield { ok: true, text: typing };
}

/** What the Android surface has and lacks. It starts no server and changes nothing on the device. */
export async function diagnoseAndroid(settings: AndroidSettings, env = process.env): Promise<Finding[]> {
  const findings: Finding[] = [];
  try {
    for await (const finding of examine(settings, env)) findings.push(finding);
  } catch (error) {
    if (!(error instanceof ErrandError || error instanceof ActionError)) throw error;
    const text =
      error instanceof ErrandError
        ? error.message
        : 'The Android device does not answer. Plug it in again or restart it.';
    findings.push({ ok: false, text });
  }
  return findings;
}
