import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { errand, tempDir } from '../support/cli.ts';
import { mockModel } from '../support/mock-model.ts';

/** A language that puts a letter before the longer plain words outside tags. */
const shout = (template) =>
  template.replace(/\{[{%#].*?[}%#]\}|(?<=[ .}]|^)[A-Za-z]{4,}(?=[ .,:]|$)/gms, (part) =>
    part.startsWith('{') ? part : `Ü${part}`,
  );

test('translate keeps what is there, refuses a draft that loses a variable, and goes on where it broke off', async () => {
  const cwd = tempDir({
    '.errand/profiles/french/actions/done.md': 'terminer\n',
    '.errand/profiles/french/translation.json': '{"version":1,"language":"French","originals":{}}',
  });
  const folder = join(cwd, '.errand/profiles/french');
  const asked = [];
  let isBroken = true;
  const model = await mockModel((prompt) => {
    const [, name, text] = /prompt "(.*?)":\n<prompt>\n(.*)\n<\/prompt>/s.exec(prompt);
    asked.push(name);
    if (isBroken && name === 'task') return undefined;
    return JSON.stringify({ text: name === 'errors/unknown-action' ? 'Non.' : shout(text) });
  });
  onTestFinished(model.close);
  const prompts = (...args) => errand(['prompts', ...args], { cwd });
  const translate = (...only) => prompts('translate', 'fr', ...only.flatMap((name) => ['--only', name]), ...model.args);

  const first = await translate('actions/done', 'system', 'task');
  expect(first).toMatchObject({ code: 1, stderr: expect.stringContaining('goes on from here') });
  expect(asked.splice(0).sort()).toEqual(['system', 'task']);
  isBroken = false;
  const second = await translate('actions/done', 'system', 'task', 'errors/unknown-action', 'profiles/careful');
  expect(second).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Left out errors\/unknown-action: it lacks .*name/),
  });
  expect(asked.sort()).toEqual([...Array(3).fill('errors/unknown-action'), 'profiles/careful/system', 'task']);
  expect(existsSync(join(folder, 'errors/unknown-action.md'))).toBe(false);
  expect(readFileSync(join(folder, 'actions/done.md'), 'utf8')).toBe('terminer\n');

  // Whichever is named first, the translation hides nothing of the other profile, and leaves none of its English.
  const { stdout: system } = await prompts('render', 'system', '--profile', 'french,careful', ...model.args);
  expect(system).toMatch(/ÜErrand.*terminer.*French.*Üaccept a no/s);
  expect(system.match(/accept a no/g)).toHaveLength(1);

  const record = JSON.parse(readFileSync(join(folder, 'translation.json'), 'utf8'));
  writeFileSync(
    join(folder, 'translation.json'),
    JSON.stringify({ ...record, originals: { ...record.originals, task: 'older' } }),
  );
  expect(await prompts('check', '--language', 'French')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/French: 3 of \d{3} prompts are translated; \d{3} are missing and 1 out of date/),
  });
});
