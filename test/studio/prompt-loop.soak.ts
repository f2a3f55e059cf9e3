import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import * as shop from '../../bench/apps/django-admin/app.mjs';
import { errand } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { studioRig } from './rig.ts';

// The whole loop on a real app, by keyboard alone. Every screen is held to axe, wide and narrow, light and dark.

const rig = studioRig(
  { 'handbook/returns.md': '# Returns\n\nA customer may return an item within 30 days.\n' },
  { sweep: true },
);
const { role, see, open, inspect } = rig;

const MAX_TABS = 150;
const ADVICE = 'Give the figure that the page shows.';
const LISTS = {
  orders: 'shop/order',
  products: 'shop/product',
  customers: 'shop/customer',
  categories: 'shop/category',
  users: 'auth/user',
  groups: 'auth/group',
};

let app;
beforeAll(async () => {
  await shop.install();
  app = await shop.start();
}, 600_000);
afterAll(() => app.stop());

/** Reaches a control with the Tab key, and then presses keys. */
async function reach(control, ...keys) {
  const { keyboard } = rig.page;
  await expect.poll(() => control.isEnabled(), { timeout: 30_000 }).toBe(true);
  for (let tabs = 0; !(await control.evaluate((element) => element === document.activeElement)); tabs++) {
    expect(tabs, `Tab never reaches ${control}`).toBeLessThan(MAX_TABS);
    await keyboard.press('Tab');
  }
  for (const key of keys) await keyboard.press(key);
}
const push = (name, kind = 'button') => reach(role(kind, name), 'Enter');
async function write(field, text) {
  await reach(field, 'Control+a');
  await rig.page.keyboard.insertText(text);
}

/** It reads the count off the list's own last line. */
function count(prompt) {
  const [, list] = /Task: How many (\w+)/.exec(prompt);
  const [, figure] = new RegExp(`\\b(\\d+) ${list.slice(0, 4)}`).exec(prompt.split('<screen>').at(-1)) ?? [];
  return action(figure ? `done("We have ${figure} ${list}.")` : 'scroll("down")');
}

test('past runs become a suite, with checks from what they saw', async () => {
  await open('compare');
  await see('There is no suite yet');
  await inspect('compare-empty');
  // The app signs in its first visitor only.
  rig.script = [action('done("Signed in.")')];
  await rig.server.finish({ task: 'Sign in.', url: `${app.origin}/admin/`, saveAs: 'shop' });
  rig.script = count;
  for (const [list, path] of Object.entries(LISTS)) {
    const run = await rig.server.finish({
      task: `How many ${list} do we have?`,
      url: `${app.origin}/admin/${path}/`,
      as: 'shop',
      viewport: '1280x2400',
    });
    expect(run.status).toBe('done');
  }
  rig.script = [
    action('type(control("textbox", "Name:"), "Stationery")', 'click(control("button", "Save"))'),
    action('done("I have added it.")'),
  ];
  await rig.server.finish({
    task: 'Add a new category called Stationery.',
    url: `${app.origin}/admin/shop/category/add/`,
    as: 'shop',
  });

  await push('Make one from your past runs.', 'link');
  await reach(rig.page.getByRole('checkbox', { name: /Stationery/ }), 'Space');
  await see('A comparison does that again, for real');
  expect(await role('combobox', 'Value of check 1').inputValue()).toMatch(/added successfully/);
  await reach(rig.page.getByRole('checkbox', { name: /orders/ }), 'Space');
  await role('region', 'Task 2').waitFor();
  await inspect('compare-new-suite');
  await push('Discard');
  for (const list of Object.keys(LISTS).reverse())
    await reach(rig.page.getByRole('checkbox', { name: new RegExp(`many ${list}`) }), 'Space');
  // The count of categories is no longer what its run saw.
  const categories = role('region', 'Task 3').getByLabel('Value of check 1');
  await write(categories, String(Number(await categories.inputValue()) + 1));
  await role('region', 'Task 6').waitFor();
  await write(role('textbox', 'Name of the suite'), 'counting');
  await push('Save the suite');
  await role('form', 'New comparison').waitFor();
  await open('compare?tab=Suites');
  await see('counting.yaml');
  await inspect('compare-suites');
});

test('an edit is saved as a variant', async () => {
  const { keyboard } = rig.page;
  await push('Prompts', 'link');
  await reach(role('combobox', 'Override'), 'End');
  await reach(role('textbox', 'Prompt source'), 'Control+End', ...Array(15).fill('ArrowLeft'));
  await keyboard.insertText(` ${ADVICE} {{ tsak }}`);
  await keyboard.press('Control+s');
  await see('This was not saved');
  await see('Did you mean');
  await inspect('prompts-fault');
  await reach(role('textbox', 'Prompt source'), ...Array(11).fill('Backspace'));
  await see(ADVICE, role('tabpanel'));
  await push('Save as variant');
  await role('textbox', 'Name of the variant').waitFor();
  await inspect('prompts-naming');
  await keyboard.type('figures\n');
  await role('link', 'Compare figures').waitFor();
  await see(ADVICE, role('tabpanel'));
  await inspect('prompts-variant');
});

test('a comparison that a kill interrupts is listed and goes on, and its winner is adopted', async () => {
  const answer = (prompt) => (prompt.includes(ADVICE) ? count(prompt) : action('done("Quite a few.")'));
  const seen = new Set();
  rig.script = (prompt) => {
    const [task] = /Task: .*/.exec(prompt);
    return [...seen.add(task)].indexOf(task) < 2 ? answer(prompt) : new Promise(() => {});
  };
  await push('Compare figures', 'link');
  await inspect('compare-form');
  await reach(rig.page.getByLabel('Reuse the model’s'), 'Space');
  await push('Compare');
  await see('4 of 12 runs');
  await inspect('compare-running');
  await rig.restart([], 'SIGKILL');
  await see('The server stopped before this had finished');
  await inspect('compare-interrupted');
  await push('All comparisons', 'link');
  await see('Interrupted at 4 of 12');
  await reach(rig.page.getByRole('link', { name: /counting/ }), 'Enter');
  const asked = rig.model.prompts.length;
  rig.script = () => new Promise(() => {});
  await push('Go on');
  await vi.waitUntil(() => rig.model.prompts.length > asked, { timeout: 60_000 });
  await push('Stop');
  await see('Stopped at 4 of 12');
  rig.script = answer;
  await push('Go on');
  await rig.page.getByText('figures wins').waitFor({ timeout: 240_000 });
  const early = [...seen].slice(0, 2);
  expect(rig.model.prompts.slice(asked).filter((prompt) => early.some((task) => prompt.includes(task)))).toEqual([]);
  await role('button', 'Adopt figures').waitFor();
  await inspect('compare-winner');
  await open('compare?variant=figures');
  await role('button', 'Adopt figures').waitFor();
  await inspect('compare-variant');
  await rig.page.goBack();
  await see('figures wins');
  await push('Adopt figures');
  await see('All runs now get the prompts of figures');
  expect(readFileSync(join(rig.server.cwd, '.errand/prompts/system.md'), 'utf8')).toContain(ADVICE);
});

test('the terminal takes a saved variant by name, and its comparisons are kept too', async () => {
  const { home, cwd } = rig.server;
  rig.script = () => action('done("None.")');
  const args = ['eval', '.errand/suites/counting.yaml', '--task', '*groups*', '--compare', 'figures', ...rig.args];
  for (const _ of [1, 2]) expect((await errand(args, { cwd, env: { ERRAND_HOME: home } })).stdout).toContain('figures');
  rig.script = [];
  await open('compare?with=planned');
  await reach(rig.page.getByLabel('Reuse the model’s'), 'Space');
  await push('Compare');
  await rig.page.getByText('nothing was learnt').waitFor({ timeout: 240_000 });
  await inspect('compare-errors');
  await push('All comparisons', 'link');
  await see('Has a winner');
  expect(await rig.page.locator('tbody tr').count()).toBe(4);
  await inspect('compare-list');
  await reach(role('tab', 'Comparisons'), 'ArrowRight', 'ArrowRight');
  await see('changes system');
  await inspect('compare-variants');
});

test("a run's rating reaches its experiment", async () => {
  await reach(role('tab', 'Variants'), 'ArrowRight');
  await write(role('textbox', 'Name'), 'figures-live');
  await inspect('compare-experiments');
  await push('Start the experiment');
  await see('Cannot tell yet');
  rig.script = () => action('done("24")');
  const { run } = await rig.server.finish({ task: 'Say the price.', experiment: 'figures-live', subject: 'maya' });
  await open(`history?run=${run}`);
  await push('Good');
  await rig.page.getByRole('button', { name: 'Good', pressed: true }).waitFor();
  await open('compare?experiment=figures-live');
  await see('100%', rig.page.locator('.chart'));
  await inspect('compare-experiment');
  await push('End the experiment');
  await see('Runs that name it get current');
  await inspect('compare-ended');

  rig.script = () => action('done("24")');
  await open(`prompts?name=task&run=${run}&tab=Ask+again`);
  await push('Ask the model again with this prompt');
  await see('New reply');
  await inspect('prompts-ask');
});

test('stores are made and filled', async () => {
  const { page } = rig;
  await push('Memory', 'link');
  await push('New store');
  await inspect('memory-new-store');
  await page.keyboard.type('shop\n');
  await page.waitForURL(/store=shop/);
  for (const rule of ['Never delete a customer without asking', 'Give prices in euros']) {
    rig.script = [JSON.stringify({ replaces: [], rule })];
    await write(role('textbox', 'A new rule'), rule);
    await page.keyboard.press('Enter');
    await push('Save the rule');
    await role('article', rule).waitFor();
  }
  await reach(role('article', 'Give prices in euros').getByRole('button'), 'Enter');
  await see('Taken back');
  await reach(page.getByLabel('Have the model merge'), 'Space');
  await write(role('textbox', 'A new rule'), 'Mark an order as shipped only once it is paid');
  await page.keyboard.press('Enter');
  await role('button', 'Save the rule').waitFor();
  await inspect('memory-rules');

  await reach(role('tab', 'Rules'), 'ArrowRight');
  await write(role('textbox', 'A fact to remember'), 'Our warehouse is in Leeds');
  await page.keyboard.press('Enter');
  await role('button', 'Forget').waitFor();
  await inspect('memory-memories');

  await reach(role('tab', 'Memories'), 'ArrowRight');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), push('Choose files')]);
  await chooser.setFiles([
    { name: 'prices.csv', mimeType: 'text/csv', buffer: Buffer.from('Item,Price\nWalnut Tray,27.90\n') },
    { name: 'terms.doc', mimeType: 'application/msword', buffer: Buffer.from('') },
  ]);
  await see('Save it as .docx');
  await write(page.getByLabel('a file or folder'), 'handbook');
  await page.keyboard.press('Enter');
  await role('button', 'Remove returns.md').waitFor();
  await inspect('memory-knowledge');
  await write(role('searchbox'), 'walnut');
  await see('prices.csv, row 2');
  await inspect('memory-passages');

  await reach(role('tab', 'Knowledge'), 'ArrowRight');
  await write(page.getByLabel('A new card'), `${app.origin}/admin/`);
  await inspect('memory-cards');
  await page.keyboard.press('Enter');
  await reach(role('textbox', 'Prompt source'), 'Control+End');
  await page.keyboard.insertText('A list says how many rows it has in its last line.');
  await page.keyboard.press('Control+s');
  await role('button', 'Delete override').waitFor();
  await see('A list says how many', role('tabpanel'));
  await inspect('prompts-card');
});
