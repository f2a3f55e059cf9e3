import { expect, test } from 'vitest';
import { errand } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { studioRig } from './rig.ts';

const rig = studioRig({}, { flags: ['--profile', 'careful'] });
const { role, press, see, open } = rig;

const PAY = action('click(control("button", "Pay"))');
const DONE = action('done("That is all")');
const asking = () => role('checkbox', 'Ask before a form is sent');
const payments = () => rig.site.hits.filter((hit) => hit === '/notice?').length;
const latest = async () => (await rig.server.get('/runs?limit=1'))[0];
const finished = () => see('That is all', role('region', 'Answer'));

/** The settings that the latest run began or was resumed with. */
async function settingsGot() {
  const text = await (await rig.server.request('GET', `/runs/${(await latest()).run}/events`)).text();
  return JSON.parse(text.match(/(?<=^data: ).*"type":"(started|resumed)".*/gm).at(-1)).settings;
}

async function fillIn(task) {
  await open('run');
  await role('textbox', 'Task').fill(task);
  await role('textbox', 'Start address').fill(`${rig.site.origin}/notice`);
  await rig.page.getByText('More settings').click();
}

test('a first visit names the model, and leads to a task that works', async () => {
  await see(/The model is compatible:scripted, from the model server at 127\.0\.0\.1/);
  await role('combobox', 'Model').fill('openai:none');
  await see(/no key for openai.*choose the model “local”/);
  await press('Reset the form');
  await see('The model is compatible:scripted');
  await press('Fill in a sample task');
  await expect.poll(() => role('textbox', 'Task').inputValue()).toContain('Maya Lind');
  const site = await role('textbox', 'Start address').inputValue();
  const clicks = ['Reservations', 'Maya Lind', 'Edit'].map((name) => action(`click(control("link", "${name}"))`));
  rig.script = [
    ...clicks,
    action('select(control("combobox", "Bike"), "Tandem")', 'click(control("button", "Save"))'),
    DONE,
  ];
  await rig.page.keyboard.press('Enter');
  await press('Allow');
  await finished();
  expect(await (await fetch(`${site}reservations/2`)).text()).toContain('Bike: Tandem');
});

test('the tick for asking first follows the profile, and the run gets what it shows', async () => {
  await fillIn('Pay');
  expect(await asking().isChecked()).toBe(true);
  // The server's word on the other profile comes late, so the form is started while it still shows the tick.
  await rig.page.route('**/api/settings', (route) => setTimeout(() => route.continue().catch(() => {}), 700));
  await role('combobox', 'Profile').selectOption('german');
  await role('textbox', 'Task').press('Control+Enter');
  await see(/just changed.*Ask before a form is sent/, role('alert'));
  await rig.page.unroute('**/api/settings');
  await expect.poll(() => asking().isChecked(), { timeout: 10_000 }).toBe(false);
  await asking().check();
  rig.script = [PAY, DONE];
  await press('Start');
  await press('Decline');
  await finished();
  expect(payments()).toBe(0);
  expect(await settingsGot()).toMatchObject({ profile: ['german'], confirmSubmit: true, confirmWords: [] });
});

test('a half-written form outlasts another view and a reload, and a bad value is told in its words', async () => {
  await fillIn('Half a thought');
  await role('spinbutton', 'Most steps').fill('0');
  await role('link', 'History').click();
  await role('link', 'Run').click();
  await rig.page.reload();
  expect(await role('textbox', 'Task').inputValue()).toBe('Half a thought');
  await press('Start');
  expect(await role('alert').innerText()).toBe('“Most steps” must be at least 1.');
  await press('Reset the form');
});

test('"Run again" keeps the hosts, the token limit, the rows and what the form has no field for', async () => {
  rig.script = [DONE, DONE];
  const flags = ['--allow-host', '127.0.0.1', '--max-tokens', '50000', '--out', 'rows.csv', '--without', 'drag'];
  await errand(['run', 'From a terminal', ...rig.args, '--url', rig.site.origin, ...flags], {
    env: { ERRAND_HOME: rig.server.home },
  });
  await open(`history?run=${(await latest()).run}`);
  await role('link', 'Run again').click();
  expect(await role('textbox', 'Allowed hosts').inputValue()).toBe('127.0.0.1');
  expect(await role('combobox', 'Result').inputValue()).toBe('rows');
  await see('Also as in the earlier run: “Without”');
  await press('Start');
  await finished();
  const got = await settingsGot();
  expect(got).toMatchObject({
    allowHost: ['127.0.0.1'],
    grantHosts: true,
    maxTokens: 50_000,
    collect: true,
    without: ['drag'],
  });
  expect(got.out).toBeUndefined();
});

test('"Run again" does not carry a variant into a run that counts as control', async () => {
  await rig.server.call('POST', '/experiments', { name: 'tongue', variants: ['current', 'german'] });
  const subjects = {};
  for (let index = 0; !(subjects.german && subjects.careful); index++) {
    const { body } = await rig.server.call('POST', '/settings', { experiment: 'tongue', subject: `user${index}` });
    subjects[body.settings.profile[0]] = `user${index}`;
  }
  rig.script = [DONE, DONE];
  const { run } = await rig.server.finish({ task: 'Greet', experiment: 'tongue', subject: subjects.german });
  await open(`history?run=${run}`);
  await role('link', 'Run again').click();
  await role('textbox', 'Subject').fill('');
  await expect.poll(() => role('combobox', 'Profile').inputValue(), { timeout: 10_000 }).toBe('careful');
  await press('Start');
  await see('“Subject” is needed', role('alert'));
  await role('textbox', 'Subject').fill(subjects.careful);
  await press('Start');
  await finished();
  expect(await latest()).toMatchObject({ variant: 'current' });
  const got = await settingsGot();
  expect(got.profile).toEqual(['careful']);
  expect(got.language).toBeUndefined();
});

test("Resume gets the server's limits and confirmation as they are now, and withdraws the rating", async () => {
  await rig.restart(['--max-steps', '1']);
  rig.script = [action('remember("so far")'), PAY, DONE];
  const { run } = await rig.server.finish({ task: 'Pay', url: `${rig.site.origin}/notice`, maxTokens: 90_000 });
  await open(`history?run=${run}`);
  await see('Resume to go on, or run it again with a higher “Most steps”.', role('region', 'Answer'));
  await press('Bad');
  await rig.page.locator('button.bad[aria-pressed=true]').waitFor();

  await rig.restart(['--max-steps', '7', '--max-tokens', '500000', '--max-time', '900', '--confirm-submit']);
  await press('Resume');
  await press('Decline');
  await finished();
  expect(payments()).toBe(0);
  // The limit that the run itself was given is not loosened.
  expect(await settingsGot()).toMatchObject({ maxSteps: 7, maxTime: 900, maxTokens: 90_000, confirmSubmit: true });
  expect(await role('button', 'Bad').getAttribute('aria-pressed')).toBe('false');
  expect((await rig.server.get(`/runs/${run}/outcome`)).rating).toBeUndefined();
  // A page that still shows the first ending cannot rate the second.
  expect((await rig.server.call('POST', `/runs/${run}/outcome`, { rating: 'bad', ended: 1 })).status).toBe(409);
  await press('Good');
  await rig.page.locator('button.good[aria-pressed=true]').waitFor();
});
