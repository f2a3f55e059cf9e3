import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { message } from '../../src/core/message.ts';
import { PromptFile } from '../../src/prompts/prompt-file.ts';
import { Prompts } from '../../src/prompts/prompts.ts';
import { writeOut } from '../../src/prompts/write-out.ts';
import { errand, tempDir } from '../support/cli.ts';

const cwd = tempDir({
  '.errand/prompts/behaviour.md': '{% include "behaviour" %}\n- Mind the gap.\n',
  '.errand/prompts/system.md': '{% extends "system" %}\n{% block role %}{{ super() }}\nBe kind.{% endblock %}\n',
});
const prompts = async (...args) => (await errand(['prompts', ...args, '--profile', 'default'], { cwd })).stdout;

test('diff shows what include and super() add to as added, and nothing as deleted', async () => {
  const changes = (await prompts('diff')).split('\n').filter((line) => /^[-+](?!-- |\+\+ )/.test(line));
  expect(changes).toEqual(['+- Mind the gap.', '+Be kind.']);
});

test('a prompt that the project adds to is ejected whole into a named layer, and says the same', async () => {
  const before = await prompts('render', 'system');
  const path = (await prompts('eject', 'system', '--prompts', 'mine')).trim();
  expect(path).toBe(join(cwd, 'mine/system.md'));
  expect(readFileSync(path, 'utf8')).toMatch(/You are Errand.*Be kind\./s);
  expect(await prompts('render', 'system', '--prompts', 'mine')).toBe(before);
});

test('an override that is written out renders as it did', () => {
  const dash = fc.constantFrom('', '-');
  const text = fc.constantFrom('', 'a', ' b ', '\nc\n', '{{ 1 }} ');
  const block = (name, body, next = text) =>
    fc
      .tuple(dash, dash, body, dash, dash, next)
      .map(([a, b, inner, c, d, after]) => `{%${a} block ${name} ${b}%}${inner}{%${c} endblock ${d}%}${after}`);
  const joined = (...parts) => fc.tuple(...parts).map((all) => all.join(''));
  const maybe = (part) => fc.oneof(part, fc.constant(''));
  const own = joined(text, maybe(fc.tuple(dash, dash).map(([a, b]) => `{{${a} super() ${b}}}`)), text);
  const lower = joined(text, block('outer', joined(text, block('inner', text))), block('last', text));
  const upper = fc.oneof(
    joined(
      fc.constant('{% extends "p" %}'),
      ...['last', 'inner', 'outer'].map((name) => maybe(block(name, own, fc.constant('\n')))),
    ),
    joined(
      text,
      fc.tuple(dash, dash).map(([a, b]) => `{%${a} include "p" ${b}%}`),
      text,
    ),
  );
  const layer = { name: 'own', folder: tempDir() };
  const open = (below, above) =>
    new Prompts([layer], {
      supplied: { p: below },
      draft: new PromptFile('p', join(layer.folder, 'p.md'), layer, above),
    });
  // White space next to a tag that strips it may go, where it came from another file before.
  const words = (all) => all.render(message('p')).replace(/\s/g, '');
  fc.assert(
    fc.property(lower, upper, (below, above) => {
      const layered = open(below, above);
      const whole = writeOut(layered.catalogue, layered.catalogue.versions('p')[0]);
      expect(words(open('', whole))).toBe(words(layered));
    }),
    { seed: 21, numRuns: 300 },
  );
});
