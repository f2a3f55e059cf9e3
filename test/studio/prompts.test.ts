import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { action } from '../support/mock-model.ts';
import { studioRig } from './rig.ts';

const rig = studioRig();
const { role, press, see, open, inspect } = rig;

const editor = () => role('textbox', 'Prompt source');
const override = () => join(rig.server.cwd, '.errand/prompts/system.md');

test('edit a prompt, see a fault, fix it, try it on a step, and see the next run use it', async () => {
  const { page } = rig;
  rig.script = (prompt) =>
    action(prompt.includes('Be brief in the browser') ? 'done("Short")' : 'done("A long answer")');
  const { run } = await rig.server.finish({ task: 'Name the shop', url: rig.site.origin });
  await open('prompts');
  await role('combobox', 'Preview on').selectOption(run);
  await see('Task: Name the shop', role('tabpanel'));
  await role('combobox', 'Override').selectOption('block extra');
  await see('block extra %}', editor());
  await editor().press('Control+End');
  await page.keyboard.press('ArrowLeft');
  for (const _ of '{% endblock %}') await page.keyboard.press('ArrowLeft');
  await page.keyboard.insertText(' Be brief in the {{ surfase }}');

  await see('Did you mean "surface"', role('region', 'Faults'));
  expect(await page.locator('.cm-lintRange-error').innerText()).toBe('surfase');
  await see('this is its last preview');
  await inspect('prompts-fault');
  await editor().focus();
  for (const _ of 'se }}') await page.keyboard.press('Backspace');
  await page.keyboard.press('Control+Space');
  await page.locator('.cm-tooltip-autocomplete').getByText('surface').waitFor();
  await inspect('prompts-completion', []);
  await page.locator('.cm-tooltip-autocomplete').getByText('surface').click();
  await page.keyboard.insertText(' }}');
  await see('No faults');
  await see('Be brief in the browser', role('tabpanel'));
  await role('tab', 'Changes').click();
  expect(await page.locator('.diff ins').innerText()).toContain('Be brief in the browser');

  await role('tab', 'Ask again').click();
  await press('Ask the model again with this prompt');
  await see('New reply');
  expect(await page.locator('.side-by-side pre').allTextContents()).toEqual([
    action('done("A long answer")'),
    action('done("Short")'),
  ]);
  await rig.inspectNarrowAndDark('prompts-ask');
  expect(existsSync(override())).toBe(false);

  await editor().press('Control+s');
  await role('button', 'Delete override').waitFor();
  await open(`run?like=${run}`);
  await press('Start');
  await see('Short', role('region', 'Answer'));
});

test('keeps a draft through a reload, and never saves it over a newer file unseen', async () => {
  await open('prompts?name=system');
  await editor().press('Control+End');
  await rig.page.keyboard.insertText('{# mine #}');
  await see('Not saved');
  await rig.page.reload();
  await see('{# mine #}', editor());
  const newer = '{% extends "system" %}{# theirs #}';
  writeFileSync(override(), newer);
  await press('Save');
  await see('{# theirs #}', role('alert'));
  expect(readFileSync(override(), 'utf8')).toBe(newer);
  await inspect('prompts-conflict', []);
  await press('Keep my text');
  await press('Save');
  await role('button', 'Delete override').waitFor();
  expect(readFileSync(override(), 'utf8')).toContain('{# mine #}');
  await press('Delete override');
  await see('Saving writes');
  expect(existsSync(override())).toBe(false);
});

test("completes the fields of a loop's item", async () => {
  await open('prompts?name=history');
  await see('history.md');
  await editor().press('Control+End');
  await rig.page.keyboard.insertText('{% for one in history %}{% for it in one.results %}{{ it');
  await rig.page.keyboard.type('.');
  const offered = () => rig.page.locator('.cm-completionLabel').allInnerTexts();
  await expect.poll(offered, { timeout: 10_000 }).toContain('changed');
  expect(await offered()).not.toContain('task');
});
