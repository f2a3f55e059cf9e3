import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { errand } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { says } from '../support/prompts.ts';
import { privateAdb } from './rig/adb-server.ts';
import { NOTES } from './rig/apps.ts';
import { doctor, observe, refusal, serverWith } from './rig/own-server.ts';
import { ANDROID, usePhone } from './rig/use-phone.ts';

const rig = usePhone();

test('a dump that hangs is given up', async () => {
  rig.system.faults.uiautomator = () => new Promise(() => {});
  expect(await rig.show(NOTES)).toContain(says('errors/android/no-answer', { seconds: 15 }));
  rig.system.faults = {};
  expect(await rig.mcp.observe()).toContain('Groceries');
});

test('a dump that waits in vain for the screen to idle is not repeated', async () => {
  rig.system.faults.uiautomator = () => sleep(10_000, { stderr: 'ERROR: could not get idle state.\n' });
  expect(await rig.show(NOTES)).toContain('never goes idle');
  expect(rig.device.runsOf('uiautomator')).toHaveLength(1);
});

test('any ASCII text passes through the shell unchanged', async () => {
  await rig.show(NOTES);
  await rig.act('click(control("button", "New note"))');
  const unit = fc.oneof(fc.string({ minLength: 1, maxLength: 1 }), fc.constantFrom('%s', '%', "'", '\\', ' ', '$(id)'));
  for (const text of fc.sample(fc.string({ unit, minLength: 1, maxLength: 40, size: 'max' }), {
    seed: 9,
    numRuns: 100,
  })) {
    await rig.act(`type(control("textbox", "Title"), ${JSON.stringify(text)})`);
    expect(rig.system.focus.text).toBe(text);
  }
});

test('the adb server is started by a run, but not by the doctor', async ({ onTestFinished }) => {
  const { env, adb, remove } = await privateAdb();
  onTestFinished(() => adb('kill-server').finally(remove));
  expect(await doctor(env)).toContain('its server is not running');
  await expect(adb('devices')).rejects.toThrow();
  expect(await observe(env)).toMatchObject(refusal('No Android device'));
  expect(await adb('devices')).toContain('List of devices');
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
