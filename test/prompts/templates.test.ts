import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { randomCase } from '../../bench/jinja/random-case.js';
import { Prompts } from '../../src/prompts/prompts.ts';
import { readVariables } from '../../src/prompts/read-variables.ts';
import { renderFile } from '../../src/prompts/render-file.ts';
import { parseTemplate } from '../../src/prompts/template/parse-template.ts';
import { errand, ROOT, tempDir } from '../support/cli.ts';

const renderFiles = (files, vars = {}) => renderFile(new Prompts([]), join(tempDir(files), 'main.md'), vars);
const render = (template, vars) => renderFiles({ 'main.md': template }, vars);

test('seeded random templates render as Jinja2 rendered them', () => {
  // Recorded by: npm run bench:jinja -- --cases 200 --record test/prompts/jinja2-texts.json
  const recorded = Object.entries(JSON.parse(readFileSync(join(ROOT, 'test/prompts/jinja2-texts.json'), 'utf8')));
  const variables = readVariables(join(ROOT, 'bench/jinja/variables.json'));
  expect(recorded.length).toBeGreaterThan(190);
  for (const [seed, text] of recorded) expect(renderFiles(randomCase(Number(seed)), variables), seed).toBe(text);
});

describe('a fault names its line and column', () => {
  test.each([
    ['a\n😀 {{ tsak }}', '2:6: Unknown variable "tsak". Did you mean "task"?'],
    ['---\nvars: { task: string }\n---\n{{ nope }}', '4:4: Unknown variable "nope"'],
    ['{% if nope %}{% endif %}', '1:7: Unknown variable "nope"'],
    ['{{ user.nmae }}', '1:9: Unknown attribute "nmae" of a dict. Did you mean "name"?'],
    ['{{ task | uper }}', '1:11: Unknown filter "uper". Did you mean "upper"?'],
    ['{{ task + 1 }}', '1:9: Cannot apply "+" to a string and a number'],
    ['{{ 1 // 0 }}', '1:6: Division by zero'],
    ['x\n{% for a in [1] %}\n', '2:1: This "for" is never closed with {% endfor %}'],
    ['{% if 1 %}{% endfor %}', '1:14: Unexpected "endfor". Expected {% endif %} first'],
    ['{{ task\nIt is a fine day.', '1:1: This "{{" is never closed'],
    ['{{ task }\n{{ task }}', '1:1: This "{{" is never closed'],
    ['{# note', '1:1: This comment is never closed'],
    ['{% inclde "a" %}', '1:4: Unknown tag "inclde". Did you mean "include"?'],
    ['---\nvars: { id: nubmer }\n---\n', '2:13: Unknown type "nubmer". Did you mean "number"?'],
    ['---\nvars: { id: number\nx: 1\n---\n', '3:1: The front matter is not YAML'],
    ['---\nvars: { id: number }\nText', '1:1: This front matter is never closed'],
    ['ab\0', '1:3: This is not a text file'],
  ])('%j', (template, fault) => {
    expect(() => render(template, { task: 't', user: { name: 'Ann' } })).toThrow(`main.md:${fault}`);
  });
});

test('an unknown variable is allowed under default and is defined, and a missing attribute in a condition', () => {
  expect(render('{{ a | default("x") }} {{ a is defined }} {{ "y" if user.age else "n" }}', { user: {} })).toBe(
    'x False n',
  );
});

test('an exact half rounds to the even digit, as in Python', () => {
  expect(render('{{ "%.1e %.0f %.2g" % (4.65e18, 2.5, 125) }} {{ 0.125 | round(2) }}')).toBe('4.6e+18 2 1.2e+02 0.12');
});

test('a head that is not our front matter stays text', () => {
  expect(render('---\ntitle: {{ 1 }}\n---\nx')).toBe('---\ntitle: 1\n---\nx');
});

describe('a runaway template stops at a limit', () => {
  test.each([
    '{% for a in range(10**9) %}{% endfor %}',
    '{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}',
    '{{ "x" * 10**9 }}',
    '{{ "x" | center(10**9) }}',
    '{{ "%999999999s" % 1 }}',
    '{% for a in range(9999) %}{{ "x" * 1000 }}{% endfor %}',
    '{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}',
    '{% macro f(n) %}{% if n %}{{ f(n - 1) }}{{ f(n - 1) }}{% endif %}{% endmacro %}{{ f(50) }}',
    '{% set n = namespace(s="x") %}{% for a in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}',
    '{% set n = namespace(l=[]) %}{% for a in range(99) %}{% set n.l = [n.l, n.l] %}{% endfor %}{{ n.l }}',
    '{% set l = [1] %}{% for a in range(99) %}{{ l.extend(l) }}{% endfor %}',
    '{% set l = [] %}{{ l.append(l) }}{{ l }}',
    '{% for a in [1] recursive %}{{ loop([1]) }}{% endfor %}',
    `{{ ${'('.repeat(5000)}1${')'.repeat(5000)} }}`,
  ])('%#', (template) => {
    expect(() => render(template)).toThrow(/main\.md:1:\d+: .*(over the limit|too deep)/);
  });

  test('files that include each other', () => {
    const files = { 'main.md': '{% include "a" %}', 'a.md': '{% include "main" %}' };
    expect(() => renderFiles(files)).toThrow('nested over the limit of 64 deep');
  });
});

describe('a template reaches nothing of the host', () => {
  test.each([
    'range.constructor',
    'task.constructor',
    'user.__proto__',
    'user["constructor"]',
    'task.__class__',
    'process',
  ])('%s', (expression) => {
    expect(render(`{{ ${expression} is defined }}`, { task: 't', user: {} })).toBe('False');
  });

  test('nor a file outside its folder, by path or by link', () => {
    const root = tempDir({
      'secret.md': 'SECRET',
      'in/up.md': '{% include "../secret.md" %}',
      'in/via.md': '{% include "link" %}',
    });
    symlinkSync(join(root, 'secret.md'), join(root, 'in/link.md'));
    for (const prompts of [new Prompts([]), new Prompts([{ name: 'in', folder: join(root, 'in') }])]) {
      expect(() => renderFile(prompts, join(root, 'in/up.md'), {})).toThrow('is outside the prompt layers');
      expect(() => renderFile(prompts, join(root, 'in/via.md'), {})).toThrow('a link to a file outside');
    }
  });
});

test('any text either parses or is refused with a place', () => {
  const piece = fc.constantFrom(
    ...'{{ }} {% %} {# #} - ( ) [ ] { } , . : | " \' = 1 a if for in is not else endif set raw \n'.split(' '),
  );
  const property = fc.property(fc.array(piece, { maxLength: 14 }), fc.constantFrom('', ' '), (pieces, gap) => {
    try {
      parseTemplate({ file: 'f', text: pieces.join(gap) });
    } catch (error) {
      expect(error.message).toMatch(/^f:\d+:\d+: /);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

describe('errand prompts render', () => {
  const source = ' {{ task }} é\r\n{% include "part.txt" %}\r\n\r\n';
  const vars = '{"task": "{{ 7 * 7 }}", "sizes": {"10": 2.0, "2": 1}}';

  test('prints the text exactly, from files as Windows saves them, and never runs a value', async () => {
    const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
    const cwd = tempDir({ 't.jinja2': utf16(source), 'part.txt': '\ufeff{{ sizes }}\r\n', 'v.json': utf16(vars) });
    expect(await errand(['prompts', 'render', 't.jinja2', '--vars', 'v.json'], { cwd })).toMatchObject({
      code: 0,
      stdout: " {{ 7 * 7 }} é\n{'10': 2.0, '2': 1}\n",
    });
  });

  test('exits 2 at a fault in the template or in the variables', async () => {
    const cwd = tempDir({ 't.md': 'a\n {{ b }}', 'v.json': '{}', 'bad.json': '{\n"a": 1,\n]' });
    const run = (file) => errand(['prompts', 'render', 't.md', '--vars', file], { cwd });
    expect(await run('v.json')).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('t.md:2:5: Unknown'),
    });
    expect(await run('bad.json')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('bad.json:3:1: This is not JSON'),
    });
  });
});
