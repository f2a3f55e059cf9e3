import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { action } from '../support/mock-model.ts';
import { studioRig } from './rig.ts';
import { sheet, staffSite } from './staff-site.ts';

const staff = staffSite();
const rig = studioRig({}, { pages: staff.pages, flags: ['--memory', 'none', '--script-wait', '0.5'] });
const { role, press, see, open } = rig;

async function fillIn(task, path) {
  await open('run');
  await role('textbox', 'Task').fill(task);
  await role('textbox', 'Start address').fill(rig.site.origin + path);
}

test('rows that the form asked for are a table and a file, and a download opens', async () => {
  rig.script = [action('collect_table()'), action('click(control("link", "Price list"))'), action('done("All there")')];
  await fillIn('Get the prices', '/prices');
  await role('combobox', 'Result').selectOption('rows');
  for (const [index, name] of ['Item', 'Price'].entries()) {
    await press('Add a column');
    await role('textbox', `Column ${index + 1}`).fill(name);
  }
  await role('combobox', 'Kind of column 2').selectOption('number');
  await press('Start');
  await role('button', 'Save list.csv').waitFor();
  expect(await role('region', 'Rows').getByRole('cell').allInnerTexts()).toEqual([
    'Tray',
    '27.9',
    '=1+1',
    '4',
    'Müsli bowl',
    '9.5',
  ]);
  expect(String((await rig.download('Download as CSV')).bytes)).toBe(
    "\ufeffItem,Price\nTray,27.9\n'=1+1,4\nMüsli bowl,9.5\n",
  );
  const workbook = unzipSync((await rig.download('Download as Excel')).bytes);
  expect(strFromU8(workbook['xl/sharedStrings.xml'])).toContain('Müsli bowl');
  expect(await rig.download('Save list.csv')).toEqual({ name: 'list.csv', bytes: Buffer.from('item\nTray\n') });
  const [tab] = await Promise.all([rig.context.waitForEvent('page'), press('Open list.csv')]);
  await see('Tray', tab);
  await tab.close();
});

test('named fields are asked for, outlast a resume, can be copied, and come back on "Run again"', async () => {
  rig.script = [action('remember("27.90")'), action('done({"price": "27.90", "items": ["Tray", "Müsli bowl"]})')];
  await fillIn('Describe the prices', '/prices');
  await role('combobox', 'Result').selectOption('fields');
  await press('Start');
  await see('Name at least one field', role('alert'));
  await role('textbox', 'Field 1').fill('price');
  await role('combobox', 'Kind of field 1').selectOption('number');
  await press('Add a field');
  await role('textbox', 'Field 2').fill('items');
  await role('combobox', 'Kind of field 2').selectOption('list of texts');
  await rig.page.getByText('More settings').click();
  await role('spinbutton', 'Most steps').fill('1');
  await press('Start');
  await press('Resume');
  await see('Tray, Müsli bowl', role('region', 'Answer'));
  await press('Copy the answer');
  await see('Copied');
  expect(JSON.parse(await rig.page.evaluate('navigator.clipboard.readText()'))).toEqual({
    price: 27.9,
    items: ['Tray', 'Müsli bowl'],
  });
  await role('link', 'Run again').click();
  expect(await role('combobox', 'Kind of field 2').inputValue()).toBe('list of texts');
});

test('a run becomes a script, which is edited and played with other values and no model', async () => {
  const typing = ['type(control("textbox", "Name"), "Ann Lee")', 'type(control("textbox", "Team"), "Sales")'];
  rig.script = [action(...typing, 'click(control("button", "Add"))'), action('done("Added")')];
  await fillIn('Add Ann Lee to Sales', '/staff');
  await press('Start');
  await role('link', 'Save as a script').click();
  await role('textbox', 'Name').fill('add staff');
  await press('Save the script');
  const source = await role('textbox', 'Script').inputValue();

  const { revision, settings } = await rig.server.get('/scripts/add-staff');
  await rig.server.call('PUT', '/scripts/add-staff', {
    revision,
    settings,
    kept: false,
    source: `${source}# theirs\n`,
  });
  await role('textbox', 'Script').fill(`${source}# mine\n`);
  await press('Save');
  await see('# theirs', role('alert'));
  await press('Keep my version');
  await role('textbox', 'name').fill('Bo Berg');
  await press('Save and play');
  await role('region', 'Answer').waitFor();
  expect(staff.added.splice(0)).toEqual(['Ann Lee, Sales', 'Bo Berg, Sales']);
  expect((await rig.server.get('/scripts/add-staff')).source).toBe(`${source}# mine\n`);
  await role('link', 'Run again').click();
  expect(await role('textbox', 'name').inputValue()).toBe('Bo Berg');
});

test('a sheet is mapped, tried, run and retried, and no row is sent twice unasked', async () => {
  staff.refused.add('Eve Dahl');
  staff.lost.add('Finn Roe');
  await press('Run it for each row of a sheet');
  const upload = (file) => rig.page.getByLabel('Sheet of rows').setInputFiles(file);
  await upload(sheet('old.csv', 'a\0b'));
  await see(/^Cannot read old\.csv: it holds a NUL byte/, role('alert'));
  await upload(sheet('joiners.csv', 'Person;Desk\nCy Ode;1\nEve Dahl;2\nFinn Roe;3\nGus Øy;4\n'));
  await press('Try one row');
  await see('Choose a column for “name”', role('alert'));
  await role('combobox', 'name').selectOption('the column “Person”');
  await role('combobox', 'team').selectOption('the same in every row');
  await role('textbox', 'Value of team').fill('Support');
  await press('Try one row');
  await see('1 of 4 rows done');
  expect(staff.added).toEqual(['Cy Ode, Support']);

  await press('Run the 3 rows left');
  await role('button', 'Retry 1 failed row').waitFor();
  await see('1 may have taken effect');
  staff.refused.clear();
  staff.lost.clear();
  await press('Retry 1 failed row');
  await see('3 of 4 rows done');
  expect(staff.added.toSorted()).toEqual(
    ['Cy Ode', 'Eve Dahl', 'Finn Roe', 'Gus Øy'].map((name) => `${name}, Support`),
  );
  const { name, bytes } = await rig.download('Download as JSON');
  expect(name).toBe('joiners-results.json');
  expect(JSON.parse(bytes).map(({ Desk, status }) => `${Desk} ${status}`)).toEqual([
    '1 done',
    '2 done',
    '3 failed',
    '4 done',
  ]);

  await press('Run row 4 again');
  await see('4 of 4 rows done');
  expect(staff.added).toHaveLength(5);
});
