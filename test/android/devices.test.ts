import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tempDir } from '../support/cli.ts';
import { NOTES } from './rig/apps.ts';
import { doctor, look, observe, refusal, refused, serverWith } from './rig/own-server.ts';

describe('choosing a device', () => {
  test('with none, says how to connect one', async (context) => {
    const { env } = await serverWith(context);
    expect(await observe(env)).toMatchObject(refusal('No Android device is connected. Turn on USB debugging'));
  });

  test('with several, wants --device or ANDROID_SERIAL, and the flag wins', async (context) => {
    const { env, devices } = await serverWith(context, {}, {});
    const [first, second] = devices.map(({ serial }) => serial);
    devices[1].system.launch(NOTES);
    for (const words of ['Several Android devices', first, second])
      await expect(look(env)).rejects.toMatchObject(refused(words));
    expect(await look({ ...env, ANDROID_SERIAL: second })).toContain('Groceries');
    expect((await observe({ ...env, ANDROID_SERIAL: second }, '--device', first)).stdout).toContain('test.launcher');
    await expect(look(env, { device: 'R58M' })).rejects.toMatchObject({
      message: expect.stringContaining('"R58M" is not connected'),
    });
  });

  test.for([
    [{ answer: 'unauthorized' }, 'is unauthorized. Unlock it and accept'],
    [{ answer: 'offline' }, 'is offline'],
    [{ features: '' }, 'Android 7 or newer'],
  ])('explains one that is not ready: %o', async ([kind, words], context) => {
    await expect(look((await serverWith(context, kind)).env)).rejects.toMatchObject(refused(words));
  });

  test('explains one that is locked', async (context) => {
    const { env, devices } = await serverWith(context, {});
    devices[0].system.lock = 'pin';
    await expect(look(env)).rejects.toMatchObject(refused('is locked. Unlock it'));
  });
});

describe('the adb server', () => {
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
