import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { errand, ROOT, tempDir } from '../support/cli.ts';
import { mockModel } from '../support/mock-model.ts';

const prompts = (args, cwd) => errand(['prompts', ...args, '--profile', 'default'], { cwd });
const check = (files, ...args) => prompts(['check', '--prompts', '.', ...args], tempDir(files));

test.each(readdirSync(join(ROOT, 'prompts')))('the shipped profile %s has no fault', async (profile) => {
  const { code, stdout } = await errand(['prompts', 'check', '--json', '--profile', profile]);
  // A translation may lag behind the English, which the check reports.
  expect(JSON.parse(stdout).filter(({ text }) => !/prompts are translated/.test(text))).toEqual([]);
  expect(code).toBe(0);
});

describe('check names each planted fault', () => {
  const block = (name, text) => `{% block ${name} %}${text}{% endblock %}`;
  const PLANTED = [
    ['errors/no-action.md', 'Oops\n{% if 1 %}', '2:1: This "if" is never closed'],
    [
      'system.md',
      `{% extends "system" %}\n${block('extra', '{% if false %}{{ tsak }}{% endif %}')}`,
      '2:35: Unknown variable "tsak". Did you mean "task"?',
    ],
    [
      'behaviour.md',
      '{% for a in actions %}{{ a.nmae }}{% endfor %}',
      '1:28: Unknown attribute "a.nmae". Did you mean "name"?',
    ],
    ['actions/click.md', '{{ "x" | uper }}', '1:10: Unknown filter "uper"'],
    [
      'actions/back.md',
      '{% include "behavior" %}',
      '1:12: No layer has a prompt "behavior". Did you mean "behaviour"?',
    ],
    ['actions/wait.md', '{% include "../../secret.md" %}', '1:12: "../../secret.md" is outside the prompt layers'],
    ['loop-a.md', '{% include "loop-b" %}', '1:12: This makes a cycle'],
    ['loop-b.md', '{% include "loop-a" %}', '1:12: This makes a cycle'],
    ['sytem.md', 'Be brief.', '1:1: This file overrides nothing: there is no prompt "sytem". Did you mean "system"?'],
    [
      'empty-action.md',
      'Write a call.',
      '1:1: This file overrides nothing: there is no prompt "empty-action". Did you mean "errors/empty-action"?',
    ],
    ['history.j2', 'x', '1:1: This file overrides nothing: only .md, .txt and .jinja2 files are read'],
    [
      'task.md',
      `{% extends "task" %}\n${block('tsak', 'x')}`,
      '2:1: The block "tsak" overrides nothing. Did you mean "task"?',
    ],
    ['situation.md', '{% extends "situation" %}\nBe brief.', '2:1: This is never printed'],
    ['system.txt', 'x', '1:1: This file is hidden by'],
    [
      'cards/syntax.md',
      '---\nmatch: a.test\n---\n<action>click(3</action>',
      '4:16: This example does not parse: expected ")"',
    ],
    [
      'cards/name.md',
      '---\nmatch: a.test\n---\n<action>\nclik(3)\n</action>',
      '5:1: This example calls "clik", which is no action. Did you mean "click"?',
    ],
    ['examples-more.md', '<action>type(3)</action>', '1:9: This example does not fit type(id, text'],
    ['cards/nowhere.md', 'Advice.', '1:1: This card is never sent'],
    ['cards/query.md', '---\nmatch: ["a.test/?q=1"]\n---\nx', '2:10: "a.test/?q=1" can never match'],
    ['cards/key.md', '---\nmatches: a.test\n---\nx', '2:1: Unknown key "matches". Did you mean "match"?'],
  ];
  const result = {};
  beforeAll(async () => {
    Object.assign(result, await check(Object.fromEntries(PLANTED)));
  });

  test.each(PLANTED)('%s', (file, _, fault) => {
    expect(result.code).toBe(2);
    expect(result.stderr).toContain(`${file}:${fault}`);
  });

  test('a dropped task, screen and reply format, each at the file that dropped it', async () => {
    const { code, stderr } = await check({
      'task.md': '{# {{ task }} #}{% if task %}Do it.{% endif %}',
      'situation.md': 'Now: {{ now }}',
      'system.md': 'You are a pirate.',
    });
    expect(code).toBe(2);
    expect(stderr).toContain('task.md:1:1: A required part is dropped: the variable "task"');
    expect(stderr).toContain('situation.md:1:1: A required part is dropped: the variable "screen"');
    expect(stderr).toContain('system.md:1:1: A required part is dropped: the reply format');
  });

  test('a prompt over budget, at the file that takes the most', async () => {
    const files = { 'behaviour.md': '- Mind the gap.\n'.repeat(3000) };
    expect(await check(files)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/behaviour\.md:1:1: The prompt is over budget/),
    });
    expect((await check(files, '--context-window', '100000')).code).toBe(0);
  });

  test('an ejected file whose default has changed, as a warning', async () => {
    const cwd = tempDir({ 'mine/.keep': '', 'team/behaviour.md': '- Old.\n' });
    const layers = ['--prompts', 'mine', '--profile', './team'];
    await prompts(['eject', 'behaviour', ...layers], cwd);
    expect(await prompts(['check', ...layers], cwd)).toMatchObject({ code: 0, stderr: '' });
    writeFileSync(join(cwd, 'team/behaviour.md'), '- New.\n');
    const { code, stderr } = await prompts(['check', ...layers], cwd);
    expect(code).toBe(0);
    expect(stderr).toContain('mine/behaviour.md:2:1: warning: The default has changed');
  });
});

test('an override of what a profile leaves out is only a warning', async () => {
  const cwd = tempDir({
    'mine/task.md': '{% extends "task" %}{% block note %}x{% endblock %}',
    'bare/task.md': '{{ task }}',
  });
  const { code, stderr } = await prompts(['check', '--prompts', 'mine', '--profile', './bare'], cwd);
  expect(code).toBe(0);
  expect(stderr).toContain('task.md:1:21: warning: The block "note" has no effect while');
});

test('with no model chosen, check also covers what only a hosted model would be sent', async () => {
  const cwd = tempDir({ '.errand/prompts/task.md': '{{ tsak }}' });
  const { code, stderr } = await errand(['prompts', 'check'], { cwd });
  expect(code).toBe(2);
  expect(stderr).toContain('task.md:1:4: Unknown variable "tsak"');
});

test('sound overrides pass', async () => {
  const result = await check({
    'system.txt':
      '{% extends "system.md" %}{% from "parts/tools" import shout %}{% block extra %}{{ shout(task) }}{% include "parts/" ~ "tone" %}{% endblock %}',
    'parts/tools.jinja2': '{% macro shout(text) %}{{ text | upper }}{{ mark }}{% endmacro %}{% set mark = "!" %}',
    'parts/tone.md': '{{ mood | default("calm") }}{% if team is defined %}{{ team }}{% endif %} on {{ surface }}',
    'task.md':
      '{% include "task" %}{% for step in history if step.action %}{{ loop.index }}{{ step.results[0].call }}{% endfor %}',
    'cards/shop.md':
      '---\nmatch: [shop.test/cart/*, com.shop]\nauthor: me\n---\nIn <action>, write <action>click(control("button", "Pay"))</action>.',
    'profile.yaml': 'maxCalls: 1',
    'README.md': 'My overrides use {{ braces.',
    '.system.md.swp': '\0',
  });
  expect(result).toMatchObject({ code: 0, stderr: '' });
});

test('a fault stops a run before the model is asked', async () => {
  const model = await mockModel([]);
  const cwd = tempDir({ '.errand/prompts/errors/no-action.md': 'x {{ nope }}' });
  const { code, stderr } = await errand(['run', 'Say hello.', ...model.args], { cwd });
  await model.close();
  expect({ code, asked: model.requests.length }).toEqual({ code: 2, asked: 0 });
  expect(stderr).toContain('no-action.md:1:6: Unknown variable "nope"');
});

test('eject makes the folder that --prompts names', async () => {
  const cwd = tempDir({ taken: 'a file' });
  const { stdout } = await prompts(['eject', 'system', '--prompts', 'new/prompts'], cwd);
  expect(stdout.trim()).toBe(join(cwd, 'new/prompts/system.md'));
  expect((await prompts(['show', 'system', '--prompts', 'new/prompts'], cwd)).stdout).toContain('ejected:');
  expect(await prompts(['eject', 'system', '--prompts', 'taken'], cwd)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('a file is in the way'),
  });
});

test('eject writes an override that changes nothing until edited, and never overwrites it', async () => {
  const cwd = tempDir();
  const system = async () => (await prompts(['render', 'system'], cwd)).stdout;
  const before = await system();
  const path = (await prompts(['eject', 'system.md', '--block', 'role'], cwd)).stdout.trim();
  expect(path).toBe(join(cwd, '.errand/prompts/system.md'));
  expect(await system()).toBe(before);

  writeFileSync(path, readFileSync(path, 'utf8').replace('You are Errand', 'You are Jeeves'));
  expect(await prompts(['eject', 'system'], cwd)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('already exists'),
  });
  expect(await system()).toBe(before.replace('You are Errand', 'You are Jeeves'));
  expect((await prompts(['diff'], cwd)).stdout).toMatch(/\(block role\)\n[\s\S]*^-.+\n\+You are Jeeves/m);
  expect((await prompts(['show', 'system'], cwd)).stdout).toBe(readFileSync(path, 'utf8'));
  const listed = JSON.parse((await prompts(['list', '--json'], cwd)).stdout);
  expect(listed.find(({ name }) => name === 'system')).toMatchObject({
    layer: 'project',
    blocks: expect.arrayContaining(['role']),
  });
  expect(listed.find(({ name }) => name === 'request')).toMatchObject({
    layer: 'default',
    variables: expect.arrayContaining(['task']),
  });
  expect(listed.find(({ name }) => name === 'behaviour').tokens).toBeGreaterThan(30);
});
