import { expect, test } from 'vitest';
import { startPerson } from '../record/rig.ts';
import { action } from '../support/mock-model.ts';
import { MARKUP, studioRig } from './rig.ts';
import { SCRIPT, sheet, staffSite } from './staff-site.ts';

const staff = staffSite();
const rig = studioRig({}, { pages: staff.pages, flags: ['--script-wait', '0.5'], sweep: true });
const { role, press, see, open, inspect } = rig;
const person = await startPerson();

const keys = () => rig.page.keyboard;

/** Moves the focus to a control with Tab alone. */
async function tabTo(control) {
  await control.waitFor();
  for (let presses = 0; !(await control.evaluate((one) => one === document.activeElement)); presses++) {
    expect(presses, `Tab does not reach ${control}`).toBeLessThan(120);
    await keys().press('Tab');
  }
}

async function activate(control) {
  await tabTo(control);
  await keys().press('Enter');
}

async function typeIn(control, text) {
  await tabTo(control);
  await keys().press('Control+a');
  await keys().type(text);
}

test('the keyboard alone asks for rows, saves the run as a script and plays it', async () => {
  await see('Fill in a sample task');
  await see('The model is');
  await inspect('first-visit');
  for (const [view, words] of [
    ['Scripts', 'No scripts yet'],
    ['Batches', 'Sheet of rows'],
    ['History', 'No runs yet'],
  ]) {
    await activate(role('link', view));
    await see(words);
    await inspect(`${view}-empty`);
  }
  await activate(role('link', 'Run'));
  rig.script = [action('collect_table()'), action('click(control("link", "Price list"))'), action('done("All there")')];
  await typeIn(role('textbox', 'Task'), 'Get the prices');
  await typeIn(role('textbox', 'Start address'), `${rig.site.origin}/prices`);
  await tabTo(role('combobox', 'Result'));
  await keys().press('ArrowDown');
  await activate(role('button', 'Add a column'));
  await typeIn(role('textbox', 'Column 1'), 'Item');
  await activate(rig.page.getByText('More settings'));
  await inspect('form');
  await keys().press('Control+Enter');
  await tabTo(role('button', 'Save list.csv'));
  await inspect('rows');
  await activate(role('link', 'Save as a script'));
  await activate(role('button', 'Name a value'));
  await inspect('save-run');
  await activate(role('button', 'Save the script'));
  await role('textbox', 'Script').waitFor();
  await activate(rig.page.getByText('More settings'));
  await inspect('script');
  await activate(role('button', 'Play'));
  await see('3 rows', role('region', 'Result'));
});

test('a run that waits, one with a message unread and one that could not start', async () => {
  rig.script = [action('ask_user("Which team?")')];
  await open(
    `run?run=${await rig.server.start({ task: 'Add a colleague', url: `${rig.site.origin}/staff`, record: true })}`,
  );
  await role('textbox', 'Your answer').waitFor();
  await typeIn(role('textbox', 'Tell the agent something'), 'She starts on Monday');
  await keys().press('Enter');
  await see('The agent will get it');
  await inspect('waiting');
  await activate(role('button', 'Stop'));
  await see('ended before the agent read this');
  await inspect('unread');
  await open(`run?run=${await rig.server.start({ task: 'Add a colleague', as: 'nobody' })}`);
  await see('There is no sign-in named');
  await inspect('not-started');
  await open('history');
  await see('Add a colleague');
  await inspect('history');
});

test('a batch that a killed server interrupted goes on, by keyboard, and sends no row twice', async () => {
  await open('scripts');
  await rig.page
    .getByLabel('Script file')
    .setInputFiles(sheet('add staff.py', SCRIPT.replace('ORIGIN', rig.site.origin)));
  await activate(role('button', 'Run it for each row of a sheet'));
  await tabTo(rig.page.getByLabel('Sheet of rows'));
  const [chooser] = await Promise.all([rig.page.waitForEvent('filechooser'), keys().press('Space')]);
  const names = ['Cy Ode', 'Eve Dahl', 'Finn Roe', MARKUP, 'Gus Hall'];
  await chooser.setFiles(
    sheet('joiners.csv', `Name,Team\n${names.map((name) => `${name},Support\n`).join('')}a,b,c\n`),
  );
  await activate(rig.page.getByText('More settings'));
  await typeIn(role('spinbutton', 'Rows at once'), '1');
  await inspect('batch-new');
  await activate(rig.page.getByText('More settings'));
  staff.refused.add('Eve Dahl');
  staff.held.set('Finn Roe', new Promise(() => {}));
  await activate(role('button', 'Run all rows'));
  await expect.poll(() => staff.added, { timeout: 60_000 }).toContain('Finn Roe, Support');
  await rig.restart(undefined, 'SIGKILL');
  await see('Interrupted');
  await see('1 cut short');
  await inspect('batch-interrupted');
  await activate(role('button', 'Run the 3 rows left'));
  await see('3 of 6 rows done');
  await role('button', 'Run row 4 again').waitFor();
  expect(staff.added.splice(0)).toEqual(names.filter((name) => name !== 'Eve Dahl').map((name) => `${name}, Support`));
  await inspect('batch');
  await activate(role('button', '1 failed'));
  await expect.poll(() => role('region', 'Rows').locator('tbody tr').count(), { timeout: 10_000 }).toBe(1);
  await activate(rig.page.getByRole('link', { name: /open the run of row 3/ }));
  await see(/^Line \d+:/, role('region', 'Answer'));
  await inspect('failed-row');
  await open('batches');
  await see('3 of 6');
  await inspect('batches');
});

test("a batch gives the agent a task for each row, and a row's question reaches the user", async () => {
  rig.script = (prompt) =>
    prompt.includes('has been added')
      ? action('done("Added")')
      : action(`type(control("textbox", "Name"), "${/Add (\w+ \w+) now/.exec(prompt)[1]}\\n")`);
  await rig.page.getByLabel('Sheet of rows').setInputFiles(sheet('more.csv', 'Who\nIda Moe\nJo Kim\n'));
  await role('textbox', 'Task for each row').fill('Add ');
  await press('Who');
  await keys().type(' now');
  await see('First row: Add Ida Moe now');
  await role('textbox', 'Start address').fill(`${rig.site.origin}/staff`);
  await rig.page.getByText('More settings').click();
  await role('checkbox', 'Ask before a form is sent').check();
  await press('Run all rows');
  await see('2 waiting for you');
  await inspect('batch-running');
  await rig.page.getByRole('link', { name: /open the run of row 3/ }).click();
  await press('Allow');
  await role('region', 'Answer').waitFor();
  await rig.page.goBack();
  await press('Stop');
  await role('button', 'Run the 1 row left').waitFor();
  expect(staff.added.splice(0)).toEqual(['Jo Kim, ']);
});

test('a recording becomes a script, which a task in words can then play', async () => {
  await rig.restart(['--cdp', person.cdp]);
  await open('scripts');
  await role('textbox', 'The job, with the values that you will use').fill('Hire Kit Lund');
  await role('textbox', 'Start address').fill(`${rig.site.origin}/staff`);
  const [page] = await Promise.all([person.context.waitForEvent('page'), press('Open a window and record')]);
  await see('Recording. Do the job');
  await page.getByLabel('Name').pressSequentially('Kit Lund');
  await page.getByRole('button', { name: 'Add' }).click();
  await see('Click “Add”', role('list', 'Recorded steps'));
  await inspect('recording');
  await press('Finish and save');
  await role('link', 'hire-kit-lund').click();
  await rig.page.getByText('More settings').click();
  await role('checkbox', 'Also play it when a task asks for this job in words').check();
  await keys().press('Control+s');
  await rig.page.getByText('Saved', { exact: true }).waitFor();
  await rig.restart([]);
  expect(await rig.server.finish({ task: 'Hire Lea Noor' })).toMatchObject({ status: 'done', skill: 'hire-kit-lund' });
  expect(staff.added).toEqual(['Kit Lund, ', 'Lea Noor, ']);
});
