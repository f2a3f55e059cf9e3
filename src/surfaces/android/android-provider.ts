import { ActionError, ErrandError } from '../../core/errors.ts';
import type { Reporter } from '../../core/reporter.ts';
import { IdCounter, type Surface, type SurfaceProvider } from '../../core/surface.ts';
import { poll } from '../common/poll.ts';
import { startAdbServer } from './adb/adb-program.ts';
import { type ListedDevice, listDevices } from './adb/adb-server.ts';
import { chooseDevice } from './adb/choose-device.ts';
import { Device } from './adb/device.ts';
import { type ServerAddress, serverAddress } from './adb/server-address.ts';
import { androidActions } from './android-actions.ts';
import { AndroidDriver } from './android-driver.ts';
import { claimDevice } from './claim-device.ts';
import { Phone } from './phone.ts';
import { takeScreenshot } from './see/take-screenshot.ts';
import type { AndroidSettings } from './settings.ts';
import { explainLock, explainNoServer } from './setup-faults.ts';

/** How long a new server is given to find the devices that are plugged in. */
const DISCOVERY_MS = 2000;
const POLL_MS = 200;

async function devicesAt(address: ServerAddress, env: NodeJS.ProcessEnv, reporter: Reporter): Promise<ListedDevice[]> {
  let devices = await listDevices(address);
  if (devices) return devices;
  if (address.local) {
    reporter.notice(`Starting the adb server at ${address.text}.`);
    await startAdbServer(address, env);
    const isFound = async () => {
      devices = await listDevices(address);
      return devices?.some(({ state }) => state === 'device');
    };
    await poll(isFound, { ms: DISCOVERY_MS, everyMs: POLL_MS });
  }
  if (!devices) throw new ErrandError('setup', explainNoServer(address));
  return devices;
}

async function requireUnlocked(phone: Phone, serial: string): Promise<void> {
  try {
    await phone.unlockedState();
  } catch (cause) {
    if (!(cause instanceof ActionError)) throw cause;
    const locked = cause.advice.prompt === 'errors/android/locked';
    const text = locked
      ? explainLock(serial)
      : `The Android device ${serial} does not answer. Plug it in again or restart it.`;
    throw new ErrandError('setup', text, { cause });
  }
}

/** A device has one screen, so it serves one surface at a time: a second `open()` waits for the first to close. */
export function androidProvider(
  settings: AndroidSettings,
  { reporter, env = process.env }: { home: string; cache: string; reporter: Reporter; env?: NodeJS.ProcessEnv },
): SurfaceProvider {
  const surfaces = new Set<Surface>();
  const closing = new AbortController();
  return {
    async open(ids = new IdCounter()) {
      const address = serverAddress(env);
      const serial = chooseDevice(await devicesAt(address, env, reporter), settings.device ?? env.ANDROID_SERIAL);
      const release = await claimDevice(address, serial, reporter, closing.signal);
      const device = new Device(address, serial);
      const phone = new Phone(device, ids);
      try {
        await device.requireShellProtocol();
        await requireUnlocked(phone, serial);
      } catch (error) {
        release();
        throw error;
      }
      const driver = new AndroidDriver(phone);
      const surface: Surface = {
        name: 'android',
        kind: 'App',
        actions: androidActions(() => driver),
        observe: (signal) => driver.until(signal).observe(),
        screenshot: () => takeScreenshot(device),
        skipIds: (last) => ids.skip(last),
        nextId: () => ids.next(),
        async close() {
          if (surfaces.delete(surface)) release();
        },
      };
      surfaces.add(surface);
      return surface;
    },
    async close() {
      closing.abort(new ErrandError('surface', 'Errand was closed while a run waited for the Android device.'));
      for (const surface of surfaces) await surface.close();
    },
  };
}
