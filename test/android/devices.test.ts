import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { errand, tempDir } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { privateAdb, startAdbServer } from './rig/adb-server.ts';
import { NOTES } from './rig/apps.ts';
import { startStandIn } from './rig/stand-in.ts';
import { ANDROID } from './rig/use-phone.ts';

const observe = (env, ...args) => errand(['observe', ...ANDROID, ...args], { env });
/** The other surfaces' checks are left nothing to start or ask. */
const ANDROID_ONLY = { ERRAND_BROWSER: '/none', DISPLAY: '', WAYLAND_DISPLAY: '', DBUS_SESSION_BUS_ADDRESS: '' };
const doctor = async (env) => (await errand(['doctor', ...ANDROID], { env: { ...env, ...ANDROID_ONLY } })).stdout;
const refusal = (words) => ({ code: 2, stdout: '', stderr: expect.stringContaining(words) });

/** A server of the test's own, with a stand-in for each of `kinds`. */
async function serverWith({ onTestFinished }, ...kinds) {
  const server = await startAdbServer();
  const devices = await Promise.all(kinds.map(startStandIn));
  onTestFinished(async () => {
    await server.stop();
    for (const device of devices) device.stop();
  });
  for (const [index, device] of devices.entries()) await server.attach(device, kinds[index].answer);
  return { ...server, devices };
}

describe('choosing a device', () => {
  test('with none, says how to connect one', async (context) => {
    const { env } = await serverWith(context);
    expect(await observe(env)).toMatchObject(refusal('No Android device is connected. Turn on USB debugging'));
  });

  test('with several, wants --device or ANDROID_SERIAL, and the flag wins', async (context) => {
    const { env, devices } = await serverWith(context, {}, {});
    const [first, second] = devices.map(({ serial }) => serial);
    devices[1].system.launch(NOTES);
    const several = await observe(env);
    expect(several).toMatchObject(refusal('Several Android devices'));
    for (const serial of [first, second]) expect(several.stderr).toContain(serial);
    expect((await observe({ ...env, ANDROID_SERIAL: second })).stdout).toContain('Groceries');
    expect((await observe({ ...env, ANDROID_SERIAL: second }, '--device', first)).stdout).toContain('test.launcher');
    expect(await observe(env, '--device', 'R58M')).toMatchObject(refusal('"R58M" is not connected'));
  });

  test.for([
    [{ answer: 'unauthorized' }, 'is unauthorized. Unlock it and accept'],
    [{ answer: 'offline' }, 'is offline'],
    [{ features: '' }, 'Android 7 or newer'],
  ])('explains one that is not ready: %o', async ([kind, words], context) => {
    expect(await observe((await serverWith(context, kind)).env)).toMatchObject(refusal(words));
  });

  test('explains one that is locked', async (context) => {
    const { env, devices } = await serverWith(context, {});
    devices[0].system.lock = 'pin';
    expect(await observe(env)).toMatchObject(refusal('is locked. Unlock it'));
  });
});

describe('the adb server', () => {
  test('is started by a run, but not by the doctor', async ({ onTestFinished }) => {
    const { env, adb, remove } = await privateAdb();
    onTestFinished(() => adb('kill-server').finally(remove));
    expect(await doctor(env)).toContain('its server is not running');
    await expect(adb('devices')).rejects.toThrow();
    expect(await observe(env)).toMatchObject(refusal('No Android device'));
    expect(await adb('devices')).toContain('List of devices');
  });

  test('says how to install adb where it is missing', async () => {
    const home = tempDir();
    const env = {
      PATH: home,
      HOME: home,
      ANDROID_HOME: '',
      ANDROID_SDK_ROOT: '',
      ADB_SERVER_SOCKET: `localfilesystem:${join(home, 'none')}`,
    };
    expect(await observe(env)).toMatchObject(refusal('apt install adb'));
  });

  test('needs an address that adb would take', async () => {
    expect(await observe({ ADB_SERVER_SOCKET: 'nonsense' })).toMatchObject(refusal('Write tcp:PORT'));
  });
});

test('the doctor names the device and what it can type, and touches nothing', async (context) => {
  const { env, devices } = await serverWith(context, {});
  devices[0].system.asleep = true;
  const report = await doctor(env);
  expect(report).toContain(`${devices[0].serial} is ready`);
  expect(report).toContain('install ADBKeyBoard');
  expect(devices[0].runsOf('input')).toEqual([]);
});

test('a device unplugged in the middle of a step ends the run', async (context) => {
  const { env, devices } = await serverWith(context, {});
  const [device] = devices;
  device.system.faults.input = device.unplug;
  const model = await mockModel([action('click(control("button", "Notes"))'), action('done("Opened")')]);
  const { code, stdout, stderr } = await errand(['run', 'Open Notes.', ...ANDROID, ...model.args], { env }).finally(
    model.close,
  );
  expect(stderr).toContain(`${device.serial} was disconnected`);
  expect(code).not.toBe(0);
  expect(stdout).not.toContain('Opened');
});
