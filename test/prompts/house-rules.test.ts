import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineRole } from 'errand-agent';
import { afterAll, expect, test } from 'vitest';
import { z } from 'zod';
import { renderMessage } from '../../src/prompts/render-file.ts';
import { uncheckedPrompts } from '../../src/runtime/open-prompts.ts';
import { Resources } from '../../src/runtime/resources.ts';
import { samplePrompt, typedSample } from '../../src/runtime/sample-prompt.ts';
import { agentRig } from '../support/agent.ts';
import { cleanEnv, ROOT, tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { says } from '../support/prompts.ts';

const rig = agentRig({ '/': '<input type=file aria-label=Proof>' });
const DONE = action('done("ok")');
const NOTE = 'Never POST anything.';

const opened = [];
afterAll(() => Promise.all(opened.map((resources) => resources.close())));

/** What `prompts render` works with, here with no process for each prompt. */
function renderer(options, home = tempDir()) {
  const resources = new Resources({ cwd: tempDir(), env: cleanEnv({ ERRAND_HOME: home }) });
  opened.push(resources);
  const setup = resources.configure({ model: 'openai:any', ...options });
  const prompts = uncheckedPrompts(setup);
  const render = async (name) => renderMessage(prompts, await samplePrompt(resources, setup, prompts, name));
  return { setup, prompts, render };
}

test.each(['default', 'small', 'german'])(
  'every prompt of the profile %s has a sample that says something',
  async (profile) => {
    const { setup, prompts } = renderer({ profile });
    const silent = [];
    for (const name of prompts.catalogue.names()) {
      if (!prompts.render(await typedSample(setup, prompts, name))) silent.push(name);
    }
    // With no examples, memories or rules of the user's, these have nothing to say.
    expect(silent.filter((name) => !/^(examples|memory\/|rules$)/.test(name))).toEqual([]);
  },
);

test('every role gets the language, and all but those that only condense or copy text get the rules and the note', async () => {
  const { prompts, render } = renderer(
    { note: NOTE, language: 'Klingon' },
    tempDir({ 'behaviour.md': '- Be kind.\n' }),
  );
  const without = [];
  for (const name of prompts.catalogue.names().filter((one) => one.startsWith('roles/') && one !== 'roles/grounding')) {
    const text = await render(name);
    expect(text, name).toContain('Klingon');
    if (!text.includes(`${says('behaviour')}\n- Be kind.`) || !text.includes(NOTE)) without.push(name);
  }
  expect(without).toEqual(without.filter((name) => !prompts.catalogue.isSet(name, 'house_rules')));
  for (const role of ['planner', 'executor', 'scripter', 'evaluator', 'reflector', 'edit', 'judge']) {
    expect(without).not.toContain(`roles/${role}`);
  }
});

test("a user's own role gets them with no word of its own", async () => {
  const critic = defineRole({
    name: 'critic',
    prompt: 'Is it fine?',
    reply: z.object({ fine: z.boolean() }),
    when: 'done',
    advise: () => undefined,
  });
  const { prompts } = await rig.run('/', [DONE, '{"fine": true}'], { roles: [critic], note: NOTE });
  expect(prompts[1]).toContain(NOTE);
  expect(prompts[1]).toContain(says('behaviour'));
});

test("the embedded model gets a layer's rules, though not Errand's own alone", async () => {
  const layer = tempDir({ 'behaviour.md': '- Mind the gap on {{ surface }}.' });
  expect(await renderer({ model: 'local', prompts: layer }).render('system')).toContain('- Mind the gap on browser.');
  expect(await renderer({ model: 'local' }).render('system')).not.toContain(says('behaviour'));
});

test('rules that release 0.1 saved keep their meaning: none is said twice, and one that was struck stays out', async () => {
  const home = tempDir();
  for (const name of ['behaviour.md', 'behaviour-history.json'])
    cpSync(join(ROOT, 'test/released/f324a6c/home', name), join(home, name));
  const saved = readFileSync(join(home, 'behaviour.md'), 'utf8');
  const rules = (options) => renderer(options, home).render('rules');
  expect(await rules()).toBe(saved.trim());
  expect(await rules({ profile: 'german' })).not.toContain(saved.split('\n')[0]);

  const struck = saved.replace(/.*browsing.*\n/, '');
  writeFileSync(join(home, 'behaviour.md'), struck);
  const prompts = tempDir({ 'behaviour.md': '{% include "behaviour" %}\n- Mind the gap.' });
  expect((await rules({ prompts })).split('\n').sort()).toEqual(`${struck}- Mind the gap.`.split('\n').sort());
});

test('no prompt offers uploads or the web while they are off', async () => {
  const click = [action('click(1)'), DONE];
  expect((await rig.run('/', click)).prompts.join()).not.toMatch(/upload\(|use upload/);
  expect((await rig.run('/', click, { allowPath: tempDir() })).prompts[1]).toMatch(/upload\(.*use upload/s);
  expect(await renderer({}).render('roles/planner')).not.toContain('HTTP');
  expect(await renderer({ allowHost: 'shop.test' }).render('roles/planner')).toContain('HTTP');
});
