import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { action } from '../support/mock-model.ts';
import { studioRig } from './rig.ts';

const rig = studioRig({}, { flags: ['--memory', 'none'] });
const { role, press, see, open } = rig;

const PAY = action('click(control("button", "Pay"))');

/** Opens a run whose first reply waits for the function that this resolves to. */
async function hold(settings, ...later) {
  let run;
  const release = await new Promise((asked) => {
    rig.script = () => {
      rig.script = later;
      return new Promise(asked);
    };
    run = rig.server.start({ task: 'Pay the bill', url: `${rig.site.origin}/notice`, ...settings });
  });
  await open(`run?run=${await run}`);
  return release;
}

async function say(text) {
  await role('textbox', 'Tell the agent something').fill(text);
  await press('Send');
}

test('a message sent while paused holds back the waiting call, and paused time is not counted', async () => {
  const release = await hold({ maxTime: 8 }, action('done("Left unpaid")'));
  const thinking = Date.now();
  await press('Pause');
  await see('Pausing');
  release(PAY);
  await see('Paused');
  await say('Do not pay after all');
  await see('The agent will get it before it sends anything more.');
  await sleep(thinking + 8200 - Date.now());
  await press('Continue');
  await see('Left unpaid', role('region', 'Answer'));
  expect(rig.site.hits).not.toContain('/notice?');
  expect(rig.model.prompts.at(-1)).toContain('Do not pay after all');
});

test('a message that the run ended too soon for is shown, and Resume gives it to the agent', async () => {
  const release = await hold({ maxSteps: 1 }, action('done("Heard")'));
  await say('Use the blue card');
  await see('The agent will get it');
  release(action('remember("one step")'));
  await see(/ended before the agent read this[\s\S]*Use the blue card/);
  await press('Resume');
  await see('Heard', role('region', 'Answer'));
  expect(rig.model.prompts.at(-1)).toContain('Use the blue card');
});

test('a message that reaches the server after the end can become a new task', async () => {
  const release = await hold({});
  await rig.page.route('**/steer', async (route) => {
    release(action('done("Paid")'));
    await see('Paid', role('region', 'Answer'));
    await route.continue();
  });
  await say('And fetch the receipt');
  await press('Make it a new task');
  expect(await role('textbox', 'Task').inputValue()).toBe('And fetch the receipt');
  await rig.page.unrouteAll({ behavior: 'wait' });
});

test('a run that waits for the user is listed so, and Stop works with seven tabs on it', async () => {
  (await hold({}))(action('ask_user("Which card?")'));
  const address = rig.page.url();
  await open('history?status=needs_user');
  await expect
    .poll(() => rig.page.locator('tbody tr').allInnerTexts(), { timeout: 15_000 })
    .toEqual([expect.stringMatching(/Waiting for you[\s\S]*Which card\?/)]);
  const tabs = [];
  while (tabs.length < 7) {
    const tab = await rig.context.newPage();
    tabs.push(tab);
    await tab.goto(address);
    await see('Which card?', tab);
  }
  await tabs[0].getByRole('button', { name: 'Stop' }).click();
  for (const tab of tabs) await see('The run was interrupted.', tab);
  await Promise.all(tabs.map((tab) => tab.close()));
});

test('a wait for a rate limit is shown in the run and in the list', async () => {
  (await hold({}))({ status: 429, headers: { 'retry-after': '100' } });
  await see('compatible:scripted is at its rate limit. Trying again in 100 s.');
  await see('Rate limit', role('listbox', 'Steps'));
  await role('link', 'History').click();
  await rig.page
    .getByRole('row', { name: /Waiting for the model/ })
    .getByRole('link')
    .click();
  await press('Stop');
  await see('The run was interrupted.');
});
