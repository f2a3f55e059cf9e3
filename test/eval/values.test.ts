import { expect, test } from 'vitest';
import { matchText } from '../../src/eval/match.ts';
import { action } from '../support/mock-model.ts';
import { rig, shop } from './rig.ts';

test("a suite's and a configuration's values arrive as they are written", async () => {
  const files = {
    '.errand/config.yaml': 'note: 0042.50\nmaxSteps: 03 # enough\n',
    'echo.py': 'zip = ""\nprice = ...\nok = ""\ndone(f"{zip} {price} {ok}")\n',
    'schema.json': '{"properties": {"id": {"type": "string"}}}',
    'suite.yaml': `
url: ${shop.origin}/cart
repeats: 01 #once
tasks:
  - script: echo.py # a comment
    set: { zip: 01234, price: 19.90, ok: True }
    expect: { answer: { equals: "01234 19.90 True" } }
  - task: Find it.
    settings: { schema: schema.json }
    expect: { data: { id: 1234567890123456789 } }
`,
  };
  const { json, model } = await rig(files, () => action('done({"id": "1234567890123456789"})'));
  expect((await json('eval', 'suite.yaml')).results).toMatchObject([{ outcome: 'passed' }, { outcome: 'passed' }]);
  expect(model.prompts[0]).toContain('0042.50');
});

test.each([
  ['suite.yaml', 'tasks:\n  - task: Order.\n    expect:\n      screen: Order #42 placed\n', ':4:21:'],
  ['suite.yaml', 'tasks:\n  - task: Post in #general\n    expect: { screen: x }\n', ':2:19:'],
  ['.errand/config.yaml', 'note: #1 is the order to use\n', ':1:7:'],
])('a value that YAML would cut at # is refused (%#)', async (name, content, place) => {
  const { code, stderr } = await (await rig({ [name]: content })).start('eval', 'suite.yaml').ended;
  expect(code).toBe(2);
  expect(stderr).toMatch(new RegExp(`${place}.*in quotes`));
});

test.each([
  ['42', ['-42', 'It is −42.', '-$42', '$-42', '.42', '142', '42.5', '42\u00a0000', "1'042"], false],
  ['42', ['42', 'A-42', '10-42', '- 42', 'No.42', '+42', '42.', '-42 or 42', '42 100'], true],
  ['$42', ['-$42'], false],
  ['-42', ['10-42', '-420'], false],
  ['-42', ['−42', 'it is -42'], true],
  ['42 000', ['42\u202f000 €'], true],
])('%s in %j: %s', (wanted, texts, found) => {
  expect(texts.filter((text) => matchText([text], wanted, {})[0][1] !== found)).toEqual([]);
});

test('files are read as they are pasted: in a fence, with comments and last commas', async () => {
  const fenced = (text) => `\`\`\`text\n${text}\n\`\`\`\n`;
  const task = '{"task": "Find it.", "settings": {"schema": "schema.json"}, "expect": {"data": {"price": 4}},}';
  const files = {
    '.errand/config.yaml': fenced('note:\u00a0Mind the gap.'),
    'schema.json': fenced('{"properties": {\n// in euros\n"price": {"type": "number"},}}'),
    'suite.json': fenced(`{\n// one task\n"url": "${shop.origin}/cart", "tasks": [${task}]}`),
    'vars.json': fenced('{"n": 2, /* a count */}'),
    'a.md': '{{ n }}',
    'stock.csv': fenced('part,place\nbolt,cellar'),
  };
  const { json, plain, model } = await rig(files, () => action('done({"price": 4})'));
  expect((await json('eval', 'suite.json')).results).toMatchObject([{ outcome: 'passed' }]);
  expect(model.prompts[0]).toContain('Mind the gap.');
  expect((await plain('prompts', 'render', 'a.md', '--vars', 'vars.json')).stdout.trim()).toBe('2');
  await plain('knowledge', 'add', 'stock.csv', '--embeddings', 'none');
  expect(JSON.parse((await plain('knowledge', 'list', '--json')).stdout)).toMatchObject([{ passages: 1 }]);
});

test('an answer with another sign fails its check', async () => {
  const suite =
    'tasks:\n  - task: Say -42.\n    expect: { answer: 42 }\n  - task: Say 42.\n    expect: { answer: 42 }\n';
  const { json } = await rig({ 'suite.yaml': suite }, (prompt) => action(`done(${/Say (-?42)/.exec(prompt)[1]})`));
  expect((await json('eval', 'suite.yaml')).results).toMatchObject([{ outcome: 'failed' }, { outcome: 'passed' }]);
});
