import { expect, test } from 'vitest';
import { studioRig } from './rig.ts';

/** The sample must work with what a new user has, which is too large a model for every soak. */
const MODEL = process.env.STUDIO_MODEL;
const rig = studioRig({}, { flags: MODEL ? ['--model', MODEL, '--embeddings', 'local'] : [] });

test.runIf(MODEL)('the sample task of a first visit is done by a real model', { timeout: 900_000 }, async () => {
  await rig.press('Fill in a sample task');
  await rig.press('Start');
  await rig.role('region', 'Answer').waitFor({ timeout: 800_000 });
  await rig.inspect('sample');
  expect(await rig.page.locator('main').innerText()).toMatch(/^Done\b/);
});
