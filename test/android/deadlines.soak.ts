import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NOTES } from './rig/apps.ts';
import { usePhone } from './rig/use-phone.ts';

const rig = usePhone();

test('a dump that hangs is given up', async () => {
  rig.system.faults.uiautomator = () => new Promise(() => {});
  expect(await rig.show(NOTES)).toContain('did not answer in 15 seconds');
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
