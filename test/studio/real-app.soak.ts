import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { install, start } from '../../bench/apps/django-admin/app.mjs';
import { action } from '../support/mock-model.ts';
import { studioRig } from './rig.ts';
import { sheet } from './staff-site.ts';

/** The pictures of the docs are made with a real model, which this names. */
const MODEL = process.env.STUDIO_MODEL;
const PICTURES = process.env.DOCS_PICTURES;

await install();
const app = await start();
afterAll(app.stop);
const rig = studioRig({}, { flags: MODEL ? ['--embeddings', 'local'] : [] });
const { role, press, see, open } = rig;

const priceOf = async (product) => (await app.read())[`product/${product}`].price;
const picture = (name) => PICTURES && rig.page.screenshot({ path: join(PICTURES, `${name}.png`) });
const click = (kind, name) => action(`click(control("${kind}", "${name}"))`);

test("a new user changes a price in Django's admin, and then a sheet of prices with no model", async () => {
  rig.script = [
    click('link', 'Products'),
    action('type(control("textbox", "Search"), "Walnut Tray\\n")'),
    click('link', 'Walnut Tray'),
    action('type(control("spinbutton", "Price:"), "27.90")'),
    click('button', 'Save'),
    action('done("The price is changed.")'),
  ];
  await role('textbox', 'Task').fill('Change the price of the Walnut Tray to 27.90.');
  await role('textbox', 'Start address').fill(`${app.origin}/admin/`);
  if (MODEL) await role('combobox', 'Model').fill(MODEL);
  await rig.page.getByText('More settings').click();
  await role('textbox', 'Save the sign-in as').fill('shop');
  await see(MODEL ? 'It runs on this machine' : 'from the model server');
  await press('Start');
  await role('region', 'Answer').waitFor({ timeout: 800_000 });
  await role('tab', 'Step').waitFor();
  await rig.page.getByRole('img', { name: /^The screen/ }).waitFor();
  await picture('studio');
  expect(await priceOf('Walnut Tray')).toBe(27.9);

  await role('link', 'Save as a script').click();
  await role('textbox', 'Name').fill('change-price');
  await press('Save the script');
  await role('combobox', 'Sign-in').selectOption('shop');
  await rig.inspect('real-script');
  await press('Run it for each row of a sheet');
  const prices = { 'Enamel Mug': '14.50', 'Linen Apron': '32.00', 'Copper Kettle': '48.00', 'Storm Lantern': '41.90' };
  const rows = Object.entries(prices).map((row) => `${row.join()}\n`);
  await rig.page
    .getByLabel('Sheet of rows')
    .setInputFiles(sheet('spring-prices.csv', `Product,New price\n${rows.join('')}`));
  for (const { name, value } of (await rig.server.get('/scripts/change-price')).parameters) {
    await role('combobox', name).selectOption(`the column “${value === '27.90' ? 'New price' : 'Product'}”`);
  }
  await press('Try one row');
  await see('1 of 4 rows done');
  await press('Run the 3 rows left');
  await role('button', 'Retry 1 failed row').waitFor({ timeout: 120_000 });
  await picture('batch');
  for (const product of ['Enamel Mug', 'Linen Apron', 'Storm Lantern']) {
    expect(await priceOf(product)).toBe(Number(prices[product]));
  }
});

test('the results in Excel are a sheet that she can run again', async () => {
  const { bytes } = await rig.download('Download as Excel');
  await open('batches');
  await rig.page.getByLabel('Sheet of rows').setInputFiles(sheet('results.xlsx', bytes));
  await role('combobox', 'For each row').selectOption('change-price');
  await role('combobox', 'name').selectOption('the column “Product”');
  await see('The script does not get “New price”');
  await role('combobox', 'price').selectOption('the same in every row');
  await role('textbox', 'Value of price').fill('15.25');
  await press('Try one row');
  await see('1 of 4 rows done');
  expect(await priceOf('Enamel Mug')).toBe(15.25);
});

test("she gets the app's customers as a table", async () => {
  rig.script = [click('link', 'Customers'), action('collect_table()'), action('done("Those are the customers.")')];
  await open('run');
  await role('textbox', 'Task').fill('List our customers.');
  await role('textbox', 'Start address').fill(`${app.origin}/admin/`);
  await role('combobox', 'Result').selectOption('rows');
  await rig.page.getByText('More settings').click();
  await role('combobox', 'Sign-in').selectOption('shop');
  await press('Start');
  await role('region', 'Answer').waitFor();
  await rig.inspect('real-rows');
  const rows = JSON.parse((await rig.download('Download as JSON')).bytes);
  const records = await app.read();
  expect(rows.length).toBeGreaterThan(9);
  for (const { Name, Email } of rows) expect(records[`customer/${Name}`].email).toBe(Email);
});
