import { createErrand, scriptedModel } from 'errand-agent';
import { expect, onTestFinished, test } from 'vitest';
import { startAdbServer } from '../android/rig/adb-server.ts';
import { startStandIn } from '../android/rig/stand-in.ts';
import { cleanEnv, tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';

test('a run on a phone resumes where the phone is, and replays with another value', async () => {
  const [server, device] = await Promise.all([startAdbServer(), startStandIn()]);
  await server.attach(device);
  const errand = createErrand({ cwd: tempDir(), env: cleanEnv(server.env) });
  onTestFinished(async () => {
    await errand.close();
    await server.stop();
    device.stop();
  });
  device.reset();
  const model = scriptedModel([
    action('open_app("Notes")'),
    action('click(control("button", "New note"))'),
    action('type(control("textbox", "Title"), "Milk")'),
    action('click(control("button", "Save"))'),
    action('done("Saved")'),
  ]);
  const { run } = await errand.run('Note down Milk', { surface: 'android', model, maxSteps: 3 });
  expect((await errand.resume(run, { model }).result).status).toBe('done');

  const phone = device.reset();
  const { status, answer } = await errand.replay(run, { values: { title: 'Bread' } }).result;
  expect([status, phone.notes[0].title, model.requests.length], answer).toEqual(['done', 'Bread', 5]);
});
