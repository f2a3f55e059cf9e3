import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { action } from '../support/mock-model.ts';
import { says } from '../support/prompts.ts';
import { DONE, rig, suiteOf } from './rig.ts';

const isProposing = (prompt) => prompt.includes('"required":["reason","edits"]');
const adding = (replace, prompt = 'system') =>
  JSON.stringify({ reason: 'It forgets.', edits: [{ prompt, find: '', replace }] });
const jobsIn = (text) => [...new Set(text.match(/job-\d+/g))];
const VAGUE = action('done("Fine")');
// At this level three tasks can make a win, which keeps the suite small.
const COMMAND = ['prompts', 'improve', 'suite.json', '--significance', '0.25'];
const files = { 'suite.json': suiteOf(6, { answer: 'costs' }) };

test('an edit that fails the check is refused, and one that wins on the held-out half is offered', async () => {
  const proposals = [adding('{{ nonsense }}'), adding('x', '../outside'), adding('State the price.')];
  const { json, cwd, model } = await rig(files, (prompt) => {
    if (isProposing(prompt)) return proposals.shift();
    return prompt.includes('State the price.') ? DONE : VAGUE;
  });
  const found = await json(...COMMAND);
  expect(found).toMatchObject({ code: 0, offered: true, heldOut: { winner: 'proposed', tasks: 3 } });
  expect(found.tried).toMatchObject([
    { fault: expect.stringContaining('nonsense') },
    { fault: expect.stringContaining('no prompt') },
    { gain: 3 },
  ]);
  expect(readFileSync(join(cwd, 'improved/prompts/system.md'), 'utf8')).toContain('State the price.');
  expect(readFileSync(join(cwd, 'improved/report.html'), 'utf8')).toContain('<ins>+State the price.');
  const seen = jobsIn(model.prompts.filter(isProposing).join());
  expect(seen).toHaveLength(3);
  for (const { task } of found.heldOut.results) expect(seen).not.toContain(task.replace('t', 'job-'));
});

test('an edit that only fits its own half is not offered', async () => {
  const { json, cwd } = await rig(files, (prompt) => {
    if (isProposing(prompt)) return adding(`State the price in ${jobsIn(prompt).join(' ')}`);
    const [, job] = /Do (job-\d+)/.exec(prompt);
    return /State the price in .*/.exec(prompt)?.[0].includes(job) ? DONE : VAGUE;
  });
  expect(await json(...COMMAND)).toMatchObject({
    code: 1,
    offered: false,
    tried: [{ gain: 3 }],
    heldOut: { winner: null },
  });
  expect(existsSync(join(cwd, 'improved'))).toBe(false);
});

test('a suite too small to show a win is refused at once', async () => {
  const { plain } = await rig(files);
  expect(await plain('prompts', 'improve', 'suite.json')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('at least 12'),
  });
});

test('the model reads what the agent thought, and may write a card', async () => {
  const card = '---\nmatch: ["127.0.0.1"]\n---\nState the price.';
  const { json, cwd, model } = await rig(
    { ...files, '.errand/prompts/behaviour.md': '{% include "behaviour" %}\n- Be kind.' },
    (prompt) => {
      if (isProposing(prompt)) return adding(card, 'cards/shop.test');
      return prompt.includes('State the price.') ? DONE : `<thought>Nobody wants a price.</thought>${VAGUE}`;
    },
  );
  expect(await json(...COMMAND)).toMatchObject({ offered: true });
  expect(readFileSync(join(cwd, 'improved/prompts/cards/shop.test.md'), 'utf8')).toBe(`${card}\n`);
  const asked = model.prompts.find(isProposing);
  expect(asked).toContain('Nobody wants a price.');
  expect(asked).toMatch(/cards\/.*match: /s);
  expect(asked).toContain(`<prompt name="behaviour">\n${says('behaviour')}\n- Be kind.\n</prompt>`);
});
