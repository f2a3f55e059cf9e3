import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { enrol } from '../../src/runs/experiments.ts';
import { addOutcome } from '../../src/runs/outcomes.ts';
import { action } from '../support/mock-model.ts';
import { MARKUP, studioRig } from './rig.ts';

const adding = (text) => `{% extends "system" %}{% block extra %}{{ super() }} ${text}{% endblock %}`;

const rig = studioRig({
  '.errand/prompts/system.md': adding('Be polite.'),
  'terse/system.md': adding('Be terse.'),
  'docs/refunds.md': `# Refunds\n\nA refund takes 14 days. \`${MARKUP}\`\n`,
  'docs/old.md': 'A refund takes a year.',
});
const { role, press, see, open } = rig;

const mainText = () => rig.page.locator('main').innerText();
const COMMAND_LINE = /\s--[a-z]|errand [a-z]|Invalid input|expected (string|number)/;

test('a run becomes a suite, an edit a variant, and what was compared is what is adopted', async () => {
  const { page, server } = rig;
  rig.script = () => action('done("A Tandem costs 24.50 a day.")');
  const { run } = await server.finish({ task: 'Say the price.', maxSteps: 3 });
  await open(`compare?suite=new&run=${run}`);
  expect(await role('textbox', 'Value of check 1').inputValue()).toBe('24.50');
  await role('textbox', 'Name of the suite').fill('prices');
  await press('Remove check 1');
  await press('Save the suite');
  await see('Task 1 has no check', role('alert'));
  await press('Add a check');
  await role('textbox', 'Value of check 1').fill('24.50');
  await press('Save the suite');
  await role('form', 'New comparison').waitFor();
  expect(readFileSync(join(server.cwd, '.errand/suites/prices.yaml'), 'utf8')).toMatch(/"24.50"[\s\S]*maxSteps: 3/);

  await open('prompts');
  await role('textbox', 'Prompt source').fill(adding('Give figures.'));
  await press('Save as variant');
  await role('textbox', 'Name of the variant').fill('careful');
  await press('Save the variant');
  await see('already stands for', role('alert'));
  await role('textbox', 'Name of the variant').fill('figures');
  await press('Save the variant');
  await role('link', 'Compare figures').click();
  rig.script = (prompt) => action(prompt.includes('Give figures.') ? 'done("24.50")' : `done("${MARKUP}")`);
  await press('Compare');
  await see(MARKUP, role('region', 'What went wrong'));
  const [download] = await Promise.all([page.waitForEvent('download'), press('Download the report')]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('Give figures.');
  expect(await page.locator('.chart').innerText()).toMatch(/current\s+0%[\s\S]*figures\s+100%/);

  // The file changes after its diff was shown.
  await role('button', 'Adopt figures anyway').waitFor();
  writeFileSync(join(server.cwd, '.errand/prompts/system.md'), adding('Be very polite.'));
  await press('Adopt figures anyway');
  await see('so nothing was done', role('alert'));
  await see('Be very polite.', page.locator('.diff'));
  await press('Adopt figures anyway');
  await see('All runs now get the prompts of figures');
  const { run: next } = await server.finish({ task: 'Say the price.' });
  const [{ id }] = await server.get('/evaluations');
  const [, compared] = (await server.get(`/evaluations/${id}`)).result.variants;
  expect(readFileSync(join(server.home, 'runs', next, 'journal.jsonl'), 'utf8')).toContain(compared.promptVersion);
  expect(rig.model.prompts.at(-1)).not.toContain('polite');
  await role('link', 'before-figures').click();
  await see('Be very polite.', page.locator('.diff'));
});

test('every comparison is kept, and one in which every run met an error says so', async () => {
  rig.script = [];
  await open('compare?with=figures');
  await rig.page.getByLabel('Reuse the model’s').uncheck();
  await press('Compare');
  await see('nothing was learnt', role('alert').first());
  expect(await mainText()).not.toMatch(COMMAND_LINE);
  await role('link', 'All comparisons').click();
  await see('No winner');
  expect(await rig.page.locator('tbody .badge').allInnerTexts()).toEqual(['Every run met an error', 'No winner']);
  expect(await rig.page.locator('.badge.good').count()).toBe(0);
});

test('editing a suite keeps what the form does not show, and never writes over a newer file', async () => {
  const path = join(rig.server.cwd, '.errand/suites/mine.yaml');
  const written =
    '# Mine\nrepeats: 2\ntasks:\n  - task: Count\n    expect: { answer: [07, { not: 19.90 }], js: "1 > 0" }\n';
  writeFileSync(path, written);
  await open('compare?edit=mine');
  await role('textbox', 'Task 1').fill('Count again');
  writeFileSync(path, `${written}# Newer\n`);
  await press('Save the suite');
  await see('has changed since you opened it', role('alert'));
  await press('Discard');
  await role('textbox', 'Task 1').fill('Count again');
  await press('Save the suite');
  await role('form', 'New comparison').waitFor();
  expect(readFileSync(path, 'utf8')).toMatch(
    /# Mine\nrepeats: 2[\s\S]*Count again[\s\S]*"07"[\s\S]*"19.90"[\s\S]*1 > 0[\s\S]*# Newer/,
  );
});

test('ending an experiment offers the winner, asks first, and can be changed', async () => {
  const { page, server } = rig;
  await open('compare?tab=Experiments');
  await role('textbox', 'Name').fill('shorter');
  await role('combobox', 'Variant B').selectOption('?');
  await role('textbox', 'Model, folder or setting for B').fill('terse');
  await press('Start the experiment');
  await see('Cannot tell yet');
  expect(await mainText()).not.toMatch(COMMAND_LINE);
  for (const [variant, rating] of Object.entries({ current: 'bad', terse: 'good' })) {
    for (const run of [1, 2, 3, 4, 5, 6].map((number) => `${variant}-${number}`)) {
      enrol(server.home, 'shorter', { run, subject: run, variant });
      addOutcome(server.home, run, { rating });
    }
  }
  await see('terse wins');
  expect(await role('combobox', 'Afterwards keep').inputValue()).toBe('terse');
  const [dialog] = await Promise.all([page.waitForEvent('dialog'), press('End the experiment')]);
  expect(dialog.message()).toContain('will get terse, which has won');
  await see('Runs that name it get terse');
  await role('combobox', 'Afterwards keep').selectOption('current');
  await press('Keep this instead');
  await see('Runs that name it get current');
  expect((await server.call('POST', '/experiments/shorter/stop', { keep: 'terse', was: null })).status).toBe(409);
});

const rulesNow = async () => (await rig.server.get('/rules?memory=work')).text;
const ruleField = () => role('textbox', 'A new rule');

test('a new store takes the rule as it reads now, and a merge that hangs can be cancelled', async () => {
  await open('memory');
  await press('New store');
  await rig.page.keyboard.type('work\n');
  await rig.page.waitForURL(/store=work/);
  await ruleField().fill('Never spend over $500');
  await press('Show the change');
  await see('+- Never spend over $500');
  await ruleField().fill('Never spend over $50');
  expect(await role('button', 'Save the rule').count()).toBe(0);
  await press('Show the change');
  await press('Save the rule');
  await role('button', 'Undo').waitFor();
  expect(await rulesNow()).toMatch(/\$50$/m);
  expect((await rig.server.get('/rules')).own).toBe(false);

  const asked = rig.model.prompts.length;
  rig.script = () => new Promise(() => {});
  await ruleField().fill('Answer in French');
  await press('Show the change');
  await vi.waitUntil(() => rig.model.prompts.length > asked, { timeout: 30_000 });
  await Promise.all([rig.page.waitForEvent('requestfailed'), press('Cancel')]);
  rig.script = [JSON.stringify({ replaces: [1], rule: 'Answer in French' })];
  await press('Show the change');
  await see('it would lose the unrelated rule', role('alert'));
  expect(await mainText()).not.toMatch(COMMAND_LINE);
  await press('Add it without merging');
  await press('Save the rule');
  await role('article', 'Answer in French').waitFor();
});

test('Undo takes back the rule beside it, once, and Redo brings it back', async () => {
  // One that the page does not know of is the newest.
  const { body: proposal } = await rig.server.call('POST', '/rules/propose', {
    memory: 'work',
    rule: 'Sit by a window',
    asIs: true,
  });
  await rig.server.call('POST', '/rules/accept', { memory: 'work', proposal });
  const button = (rule) => role('article', rule).getByRole('button');
  await button('Answer in French').dblclick({ delay: 150 });
  await see('Taken back');
  expect(await rulesNow()).toMatch(/- Never spend over \$50\n- Sit by a window\n$/);
  await button('Never spend over $50').click();
  await see('Taken back', role('article', 'Never spend over $50'));
  await button('Sit by a window').click();
  await see('These are the default rules');
  await button('Answer in French').click();
  await see('Undo', role('article', 'Answer in French'));
  expect(readFileSync(join(rig.server.home, 'memory/work/behaviour.md'), 'utf8')).toBe('- Answer in French\n');
});

test('remembers, finds and forgets a fact', async () => {
  await role('tab', 'Memories').click();
  await role('textbox', 'A fact to remember').fill(`I prefer aisle seats ${MARKUP}`);
  await press('Remember');
  await see(`I prefer aisle seats ${MARKUP}`, role('region', 'Memories'));
  expect(await rig.server.get('/memories')).toEqual([]);
  await role('searchbox').fill('aisle');
  await expect.poll(() => role('button', 'Forget').count(), { timeout: 10_000 }).toBe(1);
  await press('Forget');
  await see('Nothing fits');
});

test('a removed document stays out until it is named again', async () => {
  const add = async (path) => {
    await rig.page.getByLabel('a file or folder').fill(path);
    await press('Add');
  };
  await role('tab', 'Knowledge').click();
  await add('docs');
  await press('Remove old.md');
  await role('button', 'Remove old.md').waitFor({ state: 'detached' });
  mkdirSync(join(rig.server.cwd, 'docs/new'));
  writeFileSync(join(rig.server.cwd, 'docs/new/hours.md'), 'We open at nine.');
  await press('Read all again');
  await role('button', 'Remove hours.md').waitFor();
  expect(await mainText()).not.toContain('old.md');
  await add('docs/old.md');
  await role('button', 'Remove old.md').waitFor();
  await role('searchbox').fill('refund');
  await see('A refund takes 14 days');
});

test('documents are dropped into a new set, which a run can then search', async () => {
  const { page, server } = rig;
  const drop = async (files) => {
    const dataTransfer = await page.evaluateHandle((given) => {
      const transfer = new DataTransfer();
      for (const [name, text] of Object.entries(given)) transfer.items.add(new File([text], name));
      return transfer;
    }, files);
    await page.getByText('Drop documents here').dispatchEvent('drop', { dataTransfer });
  };
  await press('New set');
  await page.keyboard.type('legal\n');
  await see('No documents yet');
  await drop({ 'Bedingungen für Räder.md': 'The deposit is 80 euros.', 'broken.pdf': 'no PDF', 'photo.png': '' });
  await see('photo.png was not added', role('alert'));
  await see('broken.pdf was not added', role('alert'));
  await Promise.all([page.waitForEvent('dialog'), drop({ 'Bedingungen für Räder.md': 'The deposit is 90 euros.' })]);
  await see('Added Bedingungen');
  const [document, ...others] = (await server.get('/knowledge')).filter(({ set }) => set === 'legal');
  expect(others).toEqual([]);

  rig.script = [action('search_knowledge("deposit")'), action('done("90")')];
  await server.finish({ task: 'What is the deposit?', knowledge: ['legal'] });
  expect(rig.model.prompts.at(-1)).toContain('The deposit is 90 euros.');
  await press('Remove Bedingungen für Räder.md');
  await see('No documents yet');
  expect(existsSync(document.path)).toBe(false);
  expect((await server.call('POST', '/knowledge/documents?name=../a.md', 'x')).status).toBe(400);
});
