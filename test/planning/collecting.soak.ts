import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { agentRig } from '../support/agent.ts';
import { errand, tempDir } from '../support/cli.ts';
import { mockModel } from '../support/mock-model.ts';
import { codesOf } from '../support/prompts.ts';
import { action, eventsOf } from './replies.ts';

const range = (count, from = 0) => Array.from({ length: count }, (_, index) => from + index);
const tr = (...cells) => `<tr>${cells.map((cell) => `<td>${cell}`).join('')}`;
const NAV = `<nav><ul>${range(12)
  .map((n) => `<li><a href="#${n}">Section ${n}</a>`)
  .join('')}</ul></nav>`;

/** Pages overlap by a row, and are longer than the window. */
function ledger(_request, _response, url) {
  const page = Number(url.searchParams.get('page') ?? 1);
  const rows = range(page < 40 ? 51 : 50, (page - 1) * 50).map((n) => tr(n, `Item ${n}, "boxed"`));
  const next = page < 40 ? `<a href="?page=${page + 1}">Next</a>` : '';
  return `<title>Page ${page}</title>${next}<table><thead><tr><th>No<th>Name</thead>${rows.join('')}</table>`;
}

const virtual = (
  pane,
) => `<div id=pane style="${pane}"><div role=grid id=grid style="position:relative;height:6000px"></div></div><script>
  const pool = Array.from({ length: 40 }, () => grid.appendChild(Object.assign(document.createElement('div'), { role: 'row' })));
  const draw = () => { const first = Math.min(260, Math.floor((pane.scrollTop + scrollY) / 20));
    for (let n = first; n < first + 40; n++) Object.assign(pool[n % 40], { style: 'position:absolute;height:20px;top:' + n * 20 + 'px',
      innerHTML: '<span role=gridcell>' + n + '</span> <span role=gridcell>Parcel</span>' }) };
  addEventListener('scroll', () => setTimeout(draw, 30), true); draw()</script>`;

const rig = agentRig({
  '/ledger': ledger,
  '/empty': '<h1>Nothing here</h1>',
  '/two': `${NAV}<div><div>Welcome</div><div><h2>Staff</h2><table><tr><th>Name<th>Room${tr('Ada', 1)}${tr('Bo', '<button>Move</button>')}</table></div>
    <div><h2>Stock</h2><table><tr><th>Part<th>Count${range(9)
      .map((n) => tr(`Bolt ${n}`, n))
      .join('')}</table></div></div>`,
  '/awkward': `<table><thead><tr><th colspan=4>Sales<tr><th rowspan=2>Area<th colspan=2>2030<th rowspan=2><tr><th>Q1<th>Q2</thead>
    <tr><th rowspan=2>North<td>1<span hidden>9</span><td><input value=2><td><input type=password value=hush>
    <tr><td colspan=2>none<br>yet<td><img alt=Late><tr hidden><td>Ghost<tfoot>${tr('Total', 1, 2, '')}</table>`,
  '/cards': `${NAV}<main>${['Mug', 'Jug', 'Cup', 'Pot']
    .map(
      (name, n) =>
        `<div class=card><h3>${name}</h3>${n === 1 ? '<b class=badge>New</b>' : ''}<span class=price>$${n}</span></div>`,
    )
    .join('')}</main>`,
  '/framed': '<ul><li>One</ul><iframe src="/two" width=600 height=600></iframe>',
  '/pane': virtual('height:600px;overflow:auto'),
  '/window': virtual(''),
});
const done = action('done("ok")');
const rowsOf = async (path, call, options) =>
  (await rig.run(path, [action(call), done], { collect: true, ...options })).collected.rows;

test('a table spread over 40 pages comes out as a CSV with every row once, kept out of the prompt', async () => {
  const model = await mockModel((prompt) => {
    const hasNext = /link "Next"/.test(prompt.slice(prompt.lastIndexOf('<screen>')));
    if (hasNext) return action('collect_table()', 'click(control("link", "Next"))');
    return prompt.includes('so far: 2000') ? done : action('collect_table()');
  });
  const cwd = tempDir();
  const args = ['run', 'Take the ledger.', '--url', `${rig.site.origin}/ledger`, '--out', 'all.csv', '--json'];
  const { code, stdout, stderr } = await errand([...args, ...model.args], { cwd }).finally(model.close);
  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ steps: 41, collected: { count: 2000, file: join(cwd, 'all.csv') } });
  expect(stderr).toContain('Saved 2,000 rows');
  const lines = range(2000).map((n) => `${n},"Item ${n}, ""boxed"""\n`);
  expect(readFileSync(join(cwd, 'all.csv'), 'utf8')).toBe(`No,Name\n${lines.join('')}`);
  expect(model.prompts.at(-1)).not.toContain('Item 45,');
}, 300_000);

describe('collect_table', () => {
  const staff = [
    { Name: 'Ada', Room: '1' },
    { Name: 'Bo', Room: 'Move' },
  ];

  test.each(['control("button", "Move")', 'text="staff"', 'text="Ada"'])(
    'takes the table named by %s',
    async (which) => {
      expect(await rowsOf('/two', `collect_table(${which})`)).toEqual(staff);
    },
  );

  test.each(['/two', '/framed'])('takes the largest table of %s, not the menu', async (path) => {
    expect(await rowsOf(path, 'collect_table()')).toEqual(range(9).map((n) => ({ Part: `Bolt ${n}`, Count: `${n}` })));
  });

  test('reads spans, fields and pictures, and leaves out totals, passwords and what is hidden', async () => {
    expect(await rowsOf('/awkward', 'collect_table()')).toEqual([
      { Area: 'North', '2030 Q1': '1', '2030 Q2': '2', 'column 4': null },
      { Area: 'North', '2030 Q1': 'none yet', '2030 Q2': null, 'column 4': 'Late' },
    ]);
  });

  test('keeps the parts of cards in their columns, and fits them to a row schema', async () => {
    const rowSchema = z.object({ name: z.string(), price: z.number() });
    const rows = await rowsOf('/cards', 'collect_table(columns=["Name", "price"])', { rowSchema });
    expect(rows).toEqual(['Mug', 'Jug', 'Cup', 'Pot'].map((name, price) => ({ name, price })));
  });

  test.each(['/pane', '/window'])('scrolls through the virtual list of %s, and back', async (path) => {
    const run = await rig.run(path, [action('collect_table(columns=["n"])'), done], { collect: true });
    expect(run.collected.rows.map(({ n }) => Number(n))).toEqual(range(300));
    expect(run.prompts[1]).not.toContain('More above');
  });

  test('says so when there is no table', async () => {
    const run = await rig.run('/empty', [action('collect_table()'), done], { collect: true });
    expect(codesOf(run)).toEqual(['errors/data/no-table']);
  });
});

describe('collect', () => {
  const out = (name) => join(tempDir(), name);

  test('drops a row that was given before, and refuses bad rows whole', async () => {
    const calls = [
      '[{"name": "Ada", "age": 36}]',
      '[{"age": "36", "name": " Ada"}, {}]',
      '[{"Name": "Bo"}, {"nmae": "Cy"}]',
      '[{"name": ["Di"]}]',
      '["Ed"]',
      '{"Name": "Flo"}',
    ];
    const run = await rig.run('/empty', [...calls.map((rows) => action(`collect(${rows})`)), done], { collect: true });
    expect(run.collected).toEqual({
      count: 2,
      rows: [
        { name: 'Ada', age: 36 },
        { name: 'Flo', age: null },
      ],
    });
    for (const told of [
      '2 more were read before',
      'row 2 has the unknown column "nmae"',
      'a list or a dict under "name"',
      'is not a dict',
    ]) {
      expect(run.prompts.at(-1)).toContain(told);
    }
    expect(eventsOf(run, 'collected').flatMap(({ rows }) => rows)).toEqual([{ name: 'Ada', age: 36 }, { name: 'Flo' }]);
  });

  test('cells that a spreadsheet would run stay text', async () => {
    const cells = ['=1+1', '+44 20 7946', '-2+3', '@SUM(A1)', ' =A1', '-4.50', 'a\nb'];
    const file = out('cells.csv');
    await rig.run('/empty', [action(`collect(${JSON.stringify(cells.map((cell) => ({ '=h': cell })))})`), done], {
      out: file,
    });
    expect(readFileSync(file, 'utf8')).toBe(`'=h\n'=1+1\n'+44 20 7946\n'-2+3\n'@SUM(A1)\n' =A1\n-4.50\n"a\nb"\n`);
  });

  test.each([
    ['rows.json', '[\n  {\n    "a": "=1"\n  }\n]\n'],
    ['rows.jsonl', '{"a":"=1"}\n'],
  ])('%s is written even when a limit ends the run', async (name, content) => {
    const file = out(name);
    const run = await rig.run('/empty', [action('collect([{"a": "=1"}])')], { out: file, maxSteps: 1 });
    expect(run.cause).toBe('max-steps');
    expect(readFileSync(file, 'utf8')).toBe(content);
  });

  test('a run that collects nothing leaves an old file alone', async () => {
    const file = out('old.csv');
    writeFileSync(file, 'kept');
    await rig.run('/empty', [done], { out: file });
    expect(readFileSync(file, 'utf8')).toBe('kept');
  });

  test('a run that does not end done puts its rows beside an old file', async () => {
    const folder = tempDir({ 'all.csv': 'a\n1\n2\n', 'all.partial.csv': 'mine' });
    const run = await rig.run('/empty', [action('collect([{"a": 3}])'), action('fail("no")')], {
      out: join(folder, 'all.csv'),
    });
    expect(run.collected).toEqual({ count: 1, file: join(folder, 'all.partial-2.csv') });
    const texts = ['all', 'all.partial', 'all.partial-2'].map((name) =>
      readFileSync(join(folder, `${name}.csv`), 'utf8'),
    );
    expect(texts).toEqual(['a\n1\n2\n', 'mine', 'a\n3\n']);
  });

  test('a file keeps its permissions and its links', async () => {
    const folder = tempDir({ 'real.csv': 'old', 'shared.csv': 'old' });
    const at = (name) => join(folder, `${name}.csv`);
    chmodSync(at('real'), 0o600);
    symlinkSync('real.csv', at('link'));
    symlinkSync('new.csv', at('ahead'));
    linkSync(at('shared'), at('hard'));
    for (const name of ['link', 'ahead', 'hard'])
      await rig.run('/empty', [action('collect([{"a": 1}])'), done], { out: at(name) });
    expect(['real', 'new', 'shared'].map((name) => readFileSync(at(name), 'utf8'))).toEqual(Array(3).fill('a\n1\n'));
    expect([lstatSync(at('link')).isSymbolicLink(), statSync(at('real')).mode & 0o777]).toEqual([true, 0o600]);
  });

  test('a file that cannot be written is refused before the first step', async () => {
    const folder = tempDir({ 'taken.csv/x': '', plain: '' });
    await expect(rig.run('/empty', [], { out: join(folder, 'taken.csv') })).rejects.toThrow('it is a folder');
    await expect(rig.run('/empty', [], { out: join(folder, 'plain', 'a.csv') })).rejects.toThrow('Cannot use');
    await expect(rig.run('/empty', [], { out: join(folder, 'a.xlsx') })).rejects.toThrow('.csv, .json or .jsonl');
    expect(existsSync(join(folder, 'a.xlsx'))).toBe(false);
  });
});
