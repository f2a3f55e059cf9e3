import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { errand } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { studioRig } from './rig.ts';

const rig = studioRig({ 'terse/system.md': '{% extends "system" %}{% block extra %} Give figures.{% endblock %}' });
const { role, press, see, open } = rig;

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
  await role('combobox', 'Override').selectOption('add to block extra');
  await see('block extra %}', editor());
  await editor().press('Control+End');
  await page.keyboard.press('ArrowLeft');
  for (const _ of '{% endblock %}') await page.keyboard.press('ArrowLeft');
  await page.keyboard.insertText(' Be brief in the {{ surfase }}');

  await see('Did you mean "surface"', role('region', 'Faults'));
  expect(await page.locator('.cm-lintRange-error').innerText()).toBe('surfase');
  await see('this is its last preview');
  await editor().focus();
  for (const _ of 'se }}') await page.keyboard.press('Backspace');
  await page.keyboard.press('Control+Space');
  await page.locator('.cm-tooltip-autocomplete').getByText('surface').waitFor();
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

const inProject = (path) => join(rig.server.cwd, '.errand', path);
const faults = () => role('region', 'Faults');
const preview = () => role('tabpanel');
const saved = () => role('button', 'Delete override').waitFor();
const lastPrompt = async (asked) => {
  rig.script = () => action('done("ok")');
  const { run } = await rig.server.finish({ task: 'Look', ...asked });
  return { run, prompt: rig.model.prompts.at(-1) };
};
const addToBlock = async (text) => {
  await role('combobox', 'Override').selectOption('add to block extra');
  await see('block extra %}{{ super() }}', editor());
  await editor().press('Control+End');
  for (const _ of '{% endblock %}\n') await rig.page.keyboard.press('ArrowLeft');
  await rig.page.keyboard.insertText(text);
};

test('Ctrl+S holds back a text with a fault, even before the fault is on show', async () => {
  await open('prompts?name=task');
  await see('task.md');
  await editor().press('Control+End');
  await rig.page.keyboard.insertText('{{ tsak }}');
  await rig.page.keyboard.press('Control+s');
  await see('This was not saved', role('alert'));
  expect(existsSync(inProject('prompts/task.md'))).toBe(false);
  await press('Save anyway');
  await saved();
  await press('Delete override');
  await see('Saving writes');
});

test('an edit under one profile stays with it, and one for all keeps what a profile says', async () => {
  await open('prompts?name=system&profile=careful');
  await see(join('profiles', 'careful', 'system.md'));
  await addToBlock(' Mind the gap.');
  await press('Save');
  await saved();
  await open('prompts?name=system');
  await see('Saving writes');
  await editor().press('Control+End');
  await rig.page.keyboard.insertText('More.');
  await see(/also replaces what the profiles .*careful/, faults());
  await press('Discard');
  await addToBlock(' Use euros.');
  await see('No faults');
  await press('Save');
  await saved();

  const [usual, careful] = [await lastPrompt({}), await lastPrompt({ profile: ['careful'] })];
  expect(usual.prompt).toContain('Use euros.');
  expect(usual.prompt).not.toContain('Mind the gap.');
  expect(careful.prompt).toContain('accept a no. Mind the gap. Use euros.');
  await open('prompts?name=system&profile=careful');
  await see('applies to every profile, and not only to careful');
  rmSync(override());
  rmSync(inProject('profiles'), { recursive: true });
});

test("a variant of one profile's prompt is compared under that profile, and adopted into it", async () => {
  const { cwd, home } = rig.server;
  writeFileSync(join(cwd, 'suite.yaml'), 'tasks: [{ task: Look, expect: { answer: gap } }]');
  await open('prompts?name=system&profile=careful');
  await rig.page.reload();
  await addToBlock(' Mind the gap.');
  await press('Save as variant');
  await role('textbox', 'Name of the variant').fill('gap');
  await press('Save the variant');
  await role('link', 'Compare gap').click();
  const prompts = [];
  rig.script = (prompt) => prompts.push(prompt) && action('done("ok")');
  await press('Compare');
  await press('Adopt gap anyway');
  await see('Runs with the profile careful now get');
  const endings = prompts.map((prompt) => /accept a no\.(.*)/.exec(prompt)[1]);
  expect(endings.sort()).toEqual(['', ' Mind the gap.']);
  expect(existsSync(override())).toBe(false);
  expect(readFileSync(inProject('profiles/careful/system.md'), 'utf8')).toContain('Mind the gap.');
  const args = ['eval', 'suite.yaml', '--compare', 'gap', ...rig.args];
  expect((await errand(args, { cwd, env: { ERRAND_HOME: home } })).stderr).toContain(
    'changes only the profile careful',
  );
  rmSync(inProject('profiles'), { recursive: true });
});

test('a card is named by an address, and previews follow it as it comes and goes', async () => {
  const url = `${rig.site.origin}/notice`;
  const before = await lastPrompt({ url });
  await open('prompts?name=cards/shop.test');
  await see('match: ["shop.test"]', editor());
  await open('prompts?name=cards/shop');
  await see('This card is never sent', faults());

  await open('memory?tab=Cards');
  await rig.page.getByLabel('A new card').fill(`${url}?from=mail`);
  await press('Write it');
  await see(`match: ["${url.replace('http://', '')}"]`, editor());
  await editor().press('Control+End');
  await rig.page.keyboard.insertText('Read the small print.');
  await see('Read the small print.', preview());
  await role('combobox', 'Preview on').selectOption(before.run);
  await role('tab', 'Changes').click();
  await see('+Read the small print.', preview());
  await press('Save');
  await saved();

  const after = await lastPrompt({ url });
  expect(after.prompt).toContain('Read the small print.');
  await press('Delete override');
  await see('Saving writes');
  await open(`prompts?name=task&run=${after.run}&tab=Changes`);
  await see('-Read the small print.', preview());
});

test("a variant's run keeps its variant, and every preview has the user's rules", async () => {
  await rig.server.call('POST', '/experiments', {
    name: 'figures',
    variants: ['current', 'terse'],
    weights: [1e-9, 1],
  });
  const { run } = await lastPrompt({ experiment: 'figures', subject: 'maya' });
  rmSync(join(rig.server.cwd, 'terse'), { recursive: true });
  await open(`prompts?name=system&run=${run}&tab=Changes`);
  await see('Nothing differs');
  await see('Give figures.', editor());
  await see('an experiment’s copy');
  expect(await rig.page.locator('main').textContent()).not.toContain('--prompts');

  writeFileSync(join(rig.server.home, 'behaviour.md'), '- Never choose express delivery\n');
  await open(`prompts?name=task&run=${run}&tab=Changes`);
  await see('+- Never choose express delivery', preview());
  await open('prompts?name=task');
  await see('Never choose express delivery', preview());
});

test('a slow answer to "Ask again" goes under the step that asked', async () => {
  rig.script = [action('scroll("down")'), action('done("ok")')];
  const { run } = await rig.server.finish({ task: 'Look twice', url: rig.site.origin });
  let answer;
  rig.script = () =>
    new Promise((resolve) => {
      answer = resolve;
    });
  await open(`prompts?name=task&run=${run}&step=1&tab=Ask+again`);
  await press('Ask the model again with this prompt');
  await vi.waitUntil(() => answer, { timeout: 30_000 });
  await role('spinbutton', 'Step').fill('2');
  await role('spinbutton', 'Step').blur();
  await Promise.all([rig.page.waitForResponse(/prompt\/ask/), answer('For the first step')]);
  rig.script = ['For the second step'];
  expect(await preview().innerText()).not.toContain('New reply');
  await press('Ask the model again with this prompt');
  await see('For the second step');
  await role('spinbutton', 'Step').fill('1');
  await role('spinbutton', 'Step').blur();
  await see('For the first step');
});
