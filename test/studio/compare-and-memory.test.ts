import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { action } from '../support/mock-model.ts';
import { MARKUP, studioRig } from './rig.ts';

const rig = studioRig({
  'suites/prices.json': JSON.stringify({
    tasks: [{ name: 'price', task: 'Say the price.', expect: { answer: '24' } }],
  }),
  'terse/system.md': '{% extends "system" %}{% block extra %} Give figures.{% endblock %}',
  'docs/refunds.md': `# Refunds\n\nA refund takes 14 days. \`${MARKUP}\`\n`,
});
const { role, press, see, open, inspect } = rig;

test('starts an evaluation and shows its report', async () => {
  rig.script = (prompt) => action(prompt.includes('Give figures.') ? 'done("24")' : `done("${MARKUP}")`);
  await open('compare');
  const form = role('form', 'New evaluation');
  await form.locator('option[value="suites/prices.json"]').waitFor({ state: 'attached' });
  await form.getByLabel('Suite file').fill('suites/prices.json');
  await form.getByLabel('Variant B').fill('ters');
  await press('Evaluate');
  await see('is no folder, profile, model or strategy', role('alert'));
  await inspect('compare');
  await form.getByLabel('Variant B').fill('terse');
  await press('Evaluate');
  await role('button', 'Download the report').waitFor();
  expect(await rig.page.locator('.chart').innerText()).toMatch(/current\s+0%[\s\S]*terse\s+100%/);
  await see(MARKUP, role('region', 'What went wrong'));
  await inspect('compare-report');
  const [download] = await Promise.all([rig.page.waitForEvent('download'), press('Download the report')]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('Give figures.');
  await role('link', 'price, terse, run 1: passed').click();
  await see('24', role('region', 'Answer'));
});

test('stops an evaluation', async () => {
  rig.script = () => new Promise(() => {});
  const { body } = await rig.server.call('POST', '/evaluations', { suite: 'suites/prices.json', cache: false });
  await open(`compare?evaluation=${body.id}`);
  await see('0 of 1 runs');
  await inspect('compare-running', []);
  await press('Stop');
  await see('Stopped. Start it again');
});

test("a run's rating reaches its experiment", async () => {
  rig.script = () => action('done("24")');
  await open('compare');
  const form = role('form', 'New experiment');
  await form.getByLabel('Name').fill('figures');
  await form.getByLabel('Variant B').fill('terse');
  await press('Start the experiment');
  await see('Cannot tell yet');
  const { run } = await rig.server.finish({ task: 'Say the price.', experiment: 'figures', subject: 'maya' });
  await open(`history?run=${run}`);
  await press('Good');
  await rig.page.getByRole('button', { name: 'Good', pressed: true }).waitFor();
  await open('compare?experiment=figures');
  await see('100%', rig.page.locator('.chart'));
  await rig.inspectNarrowAndDark('compare-experiment');
  await role('combobox', 'Afterwards keep').selectOption('terse');
  await press('End the experiment');
  await see('Runs that name it get terse');
});

test('adds a rule after showing its diff, and takes it back', async () => {
  const rule = 'Never spend over $50 without asking';
  rig.script = [JSON.stringify({ replaces: [], rule })];
  await open('memory');
  await role('textbox', 'A new rule').fill(rule);
  await press('Show the change');
  expect(await rig.page.locator('.diff ins').innerText()).toBe(`+- ${rule}`);
  expect((await rig.server.get('/rules')).own).toBe(false);
  await press('Save the rule');
  await role('button', 'Undo').waitFor();
  expect((await rig.server.get('/rules')).text).toContain(rule);
  await inspect('memory-rules');
  await press('Undo');
  await see('These are the default rules');
});

test('remembers, finds and forgets a fact', async () => {
  await role('tab', 'Memories').click();
  await role('textbox', 'A fact to remember').fill(`I prefer aisle seats ${MARKUP}`);
  await press('Remember');
  await see('I prefer aisle seats', role('region', 'Memories'));
  await inspect('memory-memories');
  await role('searchbox').fill('aisle');
  await expect.poll(() => role('button', 'Forget').count(), { timeout: 10_000 }).toBe(1);
  await press('Forget');
  await see('Nothing fits');
});

test('indexes, searches and removes a document', async () => {
  await role('tab', 'Knowledge').click();
  await rig.page.getByLabel('A file or folder').fill('docs');
  await press('Add');
  await see('refunds.md', role('region', 'Documents'));
  await inspect('memory-knowledge', []);
  await role('searchbox').fill('refund');
  await see('A refund takes 14 days');
  await rig.inspectNarrowAndDark('memory-passages');
  await role('searchbox').fill('');
  await press('Remove');
  await see('No documents yet');
});

test('writes a new card', async () => {
  await role('tab', 'Cards').click();
  await rig.page.getByLabel('A new card').fill('shop');
  await press('Write it');
  await role('textbox', 'Prompt source').fill('---\nmatch: [shop.test]\n---\nSearch by article number.');
  await press('Save');
  await role('button', 'Delete override').waitFor();
  await open('memory?tab=Cards');
  await see('shop.test', role('region', 'Cards'));
  await inspect('memory-cards', []);
});
