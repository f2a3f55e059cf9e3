import { zipSync } from 'fflate';
import { HEADER, workbook } from './workbook.js';

const KNOWLEDGE = ['knowledge', 'add', '--embeddings', 'none'];
const RENDER = ['prompts', 'render'];
const TASK = { task: 'Look.', expect: { screen: 'x' } };

const fill = (piece, megabytes) => piece.repeat((megabytes * 1e6) / Buffer.byteLength(piece));

/** The zip's directory says that the sheet unpacks to one byte. */
function understated(zip) {
  const bytes = Buffer.from(zip);
  bytes.writeUInt32LE(1, bytes.lastIndexOf('xl/s0.xml') - 22);
  return bytes;
}

/** A file, and a command that ends in its name. */
const file = (name, command, content, limit) => ({
  name,
  limit,
  args: [...command, name],
  files: () => ({ [name]: content(), 'a.md': 'a' }),
});

const other = (name, args, limit, more) => ({ name, args, limit, files: () => ({}), ...more });

/** Each stated limit of an input, with input past it and the words that name it. `model` is the flags of one. */
export function oversizedInputs(model) {
  const run = ['run', 'Look.', ...model];
  const batch = ['batch', '--task', 'Find {{ name }}', '--dry-run', ...model];
  const evaluate = ['eval', ...model];
  const cells = (count) => `<row>${'<c t="s"><v>1</v></c>'.repeat(count)}</row>`;
  const layer = () => Object.fromEntries(Array.from({ length: 10_001 }, (_, at) => [`layer/${at}.md`, '']));
  return [
    file('large.csv', batch, () => fill('a,1\n', 51), '50 MB'),
    file('rows.csv', batch, () => `name,€\r\n${fill('a,1\r\n', 40)}`, '100,000 rows'),
    file('quoted.csv', batch, () => `name,b\n${`${'"a ""b""\nc",'.repeat(39)}d\n`.repeat(100_001)}`, '100,000 rows'),
    file('utf16.csv', batch, () => Buffer.from(`\ufeffname\n${fill('a\n', 24)}`, 'utf16le'), '100,000 rows'),
    file('blank.csv', batch, () => `name\na${fill('\n', 40)}`, '1,048,576 lines'),
    file('rows.jsonl', batch, () => fill('{"name":1}\n', 40), '100,000 rows'),
    file('rows.json', batch, () => `[${fill('{"name":1},', 40)}{}]`, '100,000 rows'),
    file('rows.xlsx', batch, () => workbook({ A: HEADER + cells(45).repeat(100_001) }), '100,000 rows'),
    file('large.xlsx', batch, () => workbook({ A: HEADER + fill(' ', 101) }), '100 MB'),
    file('bomb.xlsx', batch, () => understated(workbook({ A: HEADER + fill(' ', 101) })), '100 MB'),
    file('large.txt', KNOWLEDGE, () => fill('word ', 51), '50 MB'),
    file('facts.xlsx', KNOWLEDGE, () => workbook({ A: cells(1).repeat(500_002) }), '500,000 rows'),
    file(
      'large.docx',
      KNOWLEDGE,
      () => zipSync({ 'word/document.xml': Buffer.from(fill(' ', 101)) }, { level: 1 }),
      '100 MB',
    ),
    file('facts.csv', KNOWLEDGE, () => fill('a,1\n', 40), '500,000 rows'),
    file('gaps.csv', KNOWLEDGE, () => `a\n1${fill('\n', 40)}`, '1,048,576 lines'),
    file('facts.json', KNOWLEDGE, () => `{"all":[${fill('{"a":1},', 40)}{}]}`, '500,000 rows'),
    file('facts.jsonl', KNOWLEDGE, () => fill('{"a":1}\n', 40), '500,000 rows'),
    file('facts.md', KNOWLEDGE, () => fill('# A\nb\n', 40), '500,000 rows'),
    file('facts.html', KNOWLEDGE, () => fill('<h2>A</h2>b', 40), '500,000 rows'),
    file('deep.json', KNOWLEDGE, () => fill('[', 20) + fill(']', 20), '100 deep'),
    file('large.yaml', evaluate, () => fill('# a\n', 11), '10,485,760 bytes'),
    file('suite.yaml', evaluate, () => `tasks:\n${fill('  - task: A\n    expect: { url: x }\n', 10)}`, '10,000 tasks'),
    file('suite.json', evaluate, () => JSON.stringify({ tasks: Array(200_000).fill(TASK) }), '10,000 tasks'),
    file('schema.json', [...run, '--schema'], () => fill(' ', 40), '100,000 bytes'),
    file('mcp.json', [...run, '--mcp-config'], () => fill(' ', 40), '1,048,576 bytes'),
    file('job.py', ['replay', ...model], () => fill('back()\n', 40), '1,048,576 bytes'),
    file('large.json', [...RENDER, 'a.md', '--vars'], () => fill(' ', 11), '10,485,760 bytes'),
    file('vars.json', [...RENDER, 'a.md', '--vars'], () => `{"a":[${fill('{},', 10)}{}]}`, '500,000 values'),
    file('large.md', RENDER, () => fill('a', 40), '1 MiB'),
    file('nested.md', RENDER, () => `{{ ${fill('(', 1)} }}`, '200 deep'),
    file('cycle.md', RENDER, () => '{% macro a() %}{{ a() }}{% endmacro %}{{ a() }}', '64 deep'),
    file('list.md', RENDER, () => '{{ range(10 ** 9) }}', '100,000 items'),
    file('text.md', RENDER, () => '{{ "a" * 10 ** 9 }}', '4,000,000 characters'),
    file(
      'loops.md',
      RENDER,
      () => `${'{% for a in range(9999) %}'.repeat(2)}{% endfor %}{% endfor %}`,
      '1,000,000 steps',
    ),
    other('a layer', ['prompts', 'list', '--prompts', 'layer'], '10,000', { files: layer }),
    other('config.yaml', run, '1,048,576 bytes', { files: () => ({ '.errand/config.yaml': fill('# a\n', 40) }) }),
    other('a task', ['run', 'a'.repeat(100_001), ...model], '100,000 characters'),
    other('a secret', ['secrets', 'set', 'KEY', '--file', '--anywhere'], '4096 characters', { input: fill('a', 40) }),
    other('a rule', ['behaviour', 'add', 'a'.repeat(1001), ...model], '1,000 characters'),
    other('a fact', ['memory', 'add', 'a'.repeat(1001), '--embeddings', 'none'], '1000 characters'),
  ];
}
