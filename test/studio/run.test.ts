import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FINISH, graph, KEEP, plan, verdict } from '../planning/replies.ts';
import { serve } from '../server/rig.ts';
import { action } from '../support/mock-model.ts';
import { MARKUP, studioRig } from './rig.ts';

const rig = studioRig();
const { role, press, see, open, inspect } = rig;

const thinking = (thought, ...calls) => `<thought>${thought}</thought>${action(...calls)}`;
const selected = () => rig.page.locator('.step[aria-selected=true]');

async function start(task, path) {
  await role('textbox', 'Task').fill(task);
  await role('textbox', 'Start address').fill(rig.site.origin + path);
  await role('textbox', 'Task').press('Control+Enter');
}

test('starts with the token out of the address, and says what to do while there are no runs', async () => {
  await role('link', 'History').click();
  await see('No runs yet');
  expect(rig.page.url()).not.toContain('token');
  await role('link', 'Start one').click();
  await rig.page.getByText('More settings').click();
  await inspect('run-form');
});

test('runs a task, shows its screen, calls and plan live, and takes an answer and a pause', async () => {
  let release;
  rig.script = [
    plan('Enter the name', 'Choose the bike and a helmet', 'Send the reservation'),
    graph({ 1: [], 2: [], 3: [1, 2] }),
    thinking('The task does not say who rides.', 'ask_user("Whose name should the bike be under?")'),
    new Promise((resolve) => {
      release = resolve;
    }),
    action('done("Maya Lind is entered")'),
    KEEP,
    thinking(
      'Tandem is in the list, and the helmet is a checkbox.',
      'select(control("combobox", "Bike"), "Tandem")',
      'click(control("checkbox", "Helmet"))',
    ),
    action('done("Tandem, with a helmet")'),
    KEEP,
    thinking('The form is complete.', 'click(control("button", "Reserve"))'),
    action('done("Reserved")'),
    FINISH,
    action('done("A Tandem bike with a helmet is reserved for Maya Lind.")'),
    verdict('confirmed', 'The page lists the reservation.'),
  ];
  await role('combobox', 'Strategy').selectOption('planned');
  await start('Reserve a Tandem bike, with a helmet.', '/');
  await see('Waiting for you');
  await role('img', 'The screen before step 1').waitFor();
  expect(await role('list', 'Plan').innerText()).toMatch(/Enter the name\s+1 · active[\s\S]*3 · pending/);
  await inspect('run-question');
  await role('textbox', 'Your answer').fill('Maya Lind');
  await press('Answer');

  await see('Thinking', role('listbox', 'Steps'));
  await press('Pause');
  await see('Pausing');
  release(thinking('The name goes in the first field.', 'type(control("textbox", "Name"), "Maya Lind")'));
  await see('Paused');
  await press('Continue');
  await see('is reserved for Maya Lind', role('region', 'Answer'));
  const [{ usage }] = await rig.server.get('/runs');
  expect(await rig.page.locator('.facts').innerText()).toContain(`$${usage.cost.toFixed(4)}`);
  await inspect('run-done', []);
});

test('steps through a run by keyboard, with the exact prompt and where each part came from', async () => {
  await role('link', 'History').click();
  await rig.page.getByRole('link', { name: /Reserve a Tandem/ }).click();
  for (const key of ['Home', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowDown']) {
    const before = await selected().getAttribute('id');
    await role('listbox', 'Steps').press(key);
    await rig.page.locator(`#${before}[aria-selected=false]`).waitFor();
  }
  await role('img', 'The screen before step 4').waitFor();
  await role('tab', 'Step').press('ArrowRight');
  await rig.page.locator('.message [title=system]').first().waitFor();
  const shown = await rig.page.locator('.message pre').allTextContents();
  const linesOf = (text) => text.split('\n').filter(Boolean);
  expect(shown.flatMap(linesOf)).toEqual(linesOf(rig.model.prompts[6]));
  await press('After');
  await role('img', 'The screen after step 4').waitFor();
  await inspect('history-prompt');
  await rig.page.locator('.message [title=system]').first().click();
  expect(await role('link', 'Edit system').getAttribute('href')).toMatch(/^#\/prompts\?name=system&run=.*&step=4/);
});

test("a page's, a model's and a user's markup stays text, and a run can be declined and stopped", async () => {
  rig.script = [thinking(MARKUP, 'click(control("button", "Pay"))'), action(`ask_user(${JSON.stringify(MARKUP)})`)];
  await open('run');
  await rig.page.getByText('More settings').click();
  await role('checkbox', 'Ask before a form is sent').check();
  await start(MARKUP, '/notice');
  await press('Decline');
  await role('textbox', 'Your answer').waitFor();
  await press('Stop');
  await see('The run was interrupted.');
  expect(await role('option').last().textContent()).toContain('Not finished: ask_user');
  expect(rig.site.hits).not.toContain('/notice?');
  await role('option').first().click();
  for (const tab of ['Prompt', 'Reply', 'Screen text', 'Settings', 'Step']) {
    await role('tab', tab).click();
    await see(MARKUP, role('tabpanel', tab));
    expect(await rig.page.locator('#planted').count()).toBe(0);
  }
  await rig.inspectNarrowAndDark('history-markup');

  await role('link', 'History').click();
  await see(MARKUP);
  await inspect('history');
  await role('searchbox').fill('maya');
  await expect.poll(() => rig.page.locator('tbody tr').allInnerTexts()).toEqual([expect.stringContaining('Tandem')]);
});

test('a run that cannot start says why, and keeps its task', async () => {
  await open('run');
  await role('combobox', 'Model').fill('openai:none');
  await start('Keep these words', '/');
  await see('The run could not start');
  await see('OPENAI_API_KEY', role('alert'));
  await role('link', 'Back to the form').click();
  expect(await role('textbox', 'Task').inputValue()).toBe('Keep these words');
  expect(await role('combobox', 'Model').inputValue()).toBe('openai:none');
});

test('says so when the server goes away, and carries on with the run when it is back', async () => {
  rig.script = [action('remember("first")'), action('ask_user("Go on?")'), action('done("Finished after all")')];
  const { port, home } = rig.server;
  await open(`run?run=${await rig.server.start({ task: 'Outlast the server' })}`);
  await see('Waiting for you');
  await rig.server.stop('SIGKILL');
  await see('The server does not answer');
  await inspect('offline', []);
  rig.server = await serve([...rig.args, '--port', port], { home });
  await see('Its process ended before the run did');
  expect(await role('option').count()).toBe(2);
  await rig.page.getByText('The server does not answer').waitFor({ state: 'detached' });
  await press('Resume');
  await see('Finished after all', role('region', 'Answer'));
});

test('a run of 500 steps lays out only the steps in view, and every one can be reached', async () => {
  const steps = Array.from({ length: 500 }, (_, index) => [
    { type: 'observed', location: 'about:blank', screen: `Screen ${index + 1}`, step: index + 1 },
    { type: 'called', call: `click(${index + 1})`, ok: true, text: 'It changed.', ms: 1, step: index + 1 },
  ]);
  const opening = { version: 1, type: 'started', run: 'long', task: 'Go far', model: 'none', settings: {}, step: 0 };
  mkdirSync(join(rig.server.home, 'runs/long'));
  const journal = [opening, ...steps.flat()].map((event, at) => `${JSON.stringify({ ...event, at })}\n`);
  writeFileSync(join(rig.server.home, 'runs/long/journal.jsonl'), journal.join(''));
  await open('history?run=long');
  await see('Screen 500');
  const drawn = () =>
    rig.page.$$eval('.step code', (all) =>
      all.filter((one) => one.checkVisibility({ contentVisibilityAuto: true })).map((one) => one.textContent),
    );
  await expect.poll(drawn, { timeout: 10_000 }).toContain('click(500)');
  await role('listbox', 'Steps').press('Home');
  await expect.poll(drawn, { timeout: 10_000 }).not.toContain('click(500)');
  expect((await drawn()).length).toBeLessThan(100);
  await inspect('long', []);
});

test('asks for the token when it is wrong, and takes the printed address', async () => {
  await rig.page.goto(`${rig.server.origin}/?token=wrong`);
  await rig.page.getByLabel('Address or token').fill(rig.server.address);
  await inspect('token', []);
  await press('Connect');
  await see('Recent runs');
});
