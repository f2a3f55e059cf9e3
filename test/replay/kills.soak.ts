import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { errand, startErrand, tempDir } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { serveSite } from '../support/site.ts';
import { DONE, FILL, OPEN_FORM, SEND, screenIn, shop } from './shop.ts';

const KILLS = 50;
const MOMENTS = fc.sample(fc.noBias(fc.integer({ min: 0, max: 999 })), { seed: 11, numRuns: KILLS });
/** An order is taken some time before the site says so, which is the worst moment to die in. */
const ANSWER_MS = 200;

const store = shop();
store.onOrder = () => sleep(ANSWER_MS);
const site = await serveSite(store.routes);

/** It sends the form unless its prompt says that it has, or may have: so a second order means that it was not told. */
function careful(prompt) {
  const screen = screenIn(prompt);
  if (/Now at Page: Thanks|Thank you/.test(prompt)) return DONE;
  if (/on button "Send" began/.test(prompt)) return action('done("Unsure")');
  if (screen.includes('link "Order form"')) return OPEN_FORM;
  return screen.includes('= "Maya"') ? SEND : FILL;
}

const model = await mockModel(careful);
afterAll(() => Promise.all([site.close(), model.close()]));

/** Resolves once the run has its journal, as there is nothing to resume before that. */
async function begin() {
  store.orders.length = 0;
  const env = { ERRAND_HOME: tempDir() };
  const asked = model.prompts.length;
  const started = startErrand(['run', 'Order for Maya', '--url', `${site.origin}/enter`, ...model.args], { env });
  await expect.poll(() => model.prompts.length, { interval: 2, timeout: 60_000 }).toBeGreaterThan(asked);
  return { ...started, env, began: performance.now() };
}

test(`after each of ${KILLS} SIGKILLs the run resumes, and no order is sent twice`, {
  timeout: 1_800_000,
}, async () => {
  const trial = await begin();
  await once(trial.child.stdout, 'data');
  let span = performance.now() - trial.began;
  await trial.ended;

  const tally = { 'before sending': 0, 'while sending': 0, 'after sending': 0 };
  for (const moment of MOMENTS) {
    let run;
    for (let wasKilled = false; !wasKilled; ) {
      run = await begin();
      await sleep((span * moment) / 1000);
      run.child.kill('SIGKILL');
      wasKilled = !(await run.ended).stderr.includes('done after');
      // A run that was over by then does not count, and shows that they have got quicker.
      if (!wasKilled) span *= 0.9;
    }
    const asked = model.prompts.length;
    const { code, stdout, stderr } = await errand(['resume', 'last'], { env: run.env });
    expect(code, stderr).toBe(0);
    const isUnsure = stdout === 'Unsure\n';
    expect(isUnsure ? [0, 1] : [1], stderr).toContain(store.orders.length);
    for (const order of store.orders)
      expect(order).toEqual({ name: 'Maya', cookie: expect.stringContaining('visitor') });
    tally[isUnsure ? 'while sending' : model.prompts.length - asked > 1 ? 'before sending' : 'after sending']++;
  }
  console.log(tally);
  expect(Math.min(tally['before sending'], tally['while sending'])).toBeGreaterThan(0);
});
