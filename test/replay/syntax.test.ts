import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findExactly, lastingReference } from '../../src/core/lasting-reference.ts';
import { linesOf } from '../../src/core/page-text.ts';
import { printScreen } from '../../src/core/print-screen.ts';
import { exportRun } from '../../src/scripts/export/export-run.ts';
import { joined } from '../../src/scripts/export/names.ts';
import { parseScreen } from '../../src/scripts/page/parse-screen.ts';
import { parsePlain } from '../../src/scripts/script/parse-plain.ts';
import { parseScript, withValues } from '../../src/scripts/script/script.ts';

const SEEDED = { seed: 11, numRuns: 300 };
const AWKWARD = [...'"\'\\{}#\n\r[]|<>/ :=()1aé\u2028', '[1] b "', ' | ', '\\u0041', '</', '😀'];
const text = fc.string({ unit: fc.constantFrom(...AWKWARD) });
const page = (nodes) => ({ kind: 'Page', title: '', location: '', nodes });
const holds = (...parts) => fc.assert(fc.property(...parts), SEEDED);

test('any value stays one literal, and any text in an f-string stays text', () => {
  holds(text, (words) => {
    const { source } = withValues(parseScript('name = ""\nback()'), { name: `${words}.` });
    expect(parsePlain(source)).toMatchObject([{ expression: { value: `${words}.` } }, { line: 2 }]);
    const [{ expression }] = parsePlain(joined([words, { name: 'x' }, words]));
    expect(expression.parts.map(({ value, name }) => value ?? `<${name}>`).join('')).toBe(`${words}<x>${words}`);
  });
});

test('the plain parser never throws, and leaves to Python what it might misread', () => {
  holds(text, (source) => void parsePlain(source));
  const foreign = [
    'f("\\/")',
    'f(f"{a!r}")',
    'f("a" "b")',
    ' f()',
    'f(); f()',
    'f(01)',
    'f(a=1, 2)',
    'f(r"a")',
    'f("""a""")',
    'f(,)',
    `f(${'['.repeat(9999)}`,
  ];
  expect(foreign.filter(parsePlain)).toEqual([]);
});

test('a printed screen gives back its controls, whatever they are named', () => {
  holds(text, text, (name, value) => {
    const nodes = [
      { role: 'text', name: `x${name}` },
      { id: 1, role: 'textbox', name: `n${name}`, value: `v${value}`, states: ['focused'] },
    ];
    expect(linesOf(printScreen(page(nodes)))[1]).toEqual([{ text: `n${name}: v${value}`, cell: 0, kind: 'control' }]);
    expect(parseScreen(printScreen(page(nodes))).nodes.filter(({ id }) => id)).toMatchObject([nodes[1]]);
  });
});

test('the reference that is recorded for a control means that control alone', () => {
  const node = fc.record({
    role: fc.constantFrom('button', 'link', 'text', 'heading'),
    name: fc.constantFrom('', 'Edit', 'edit', 'Row', 'Other', '$1'),
    join: fc.constantFrom(undefined, 'cell'),
  });
  holds(fc.array(node, { maxLength: 10 }), (drawn) => {
    const screen = page(drawn.map((item, index) => (/text|head/.test(item.role) ? item : { ...item, id: index + 1 })));
    for (const control of screen.nodes.filter(({ id }) => id)) {
      expect(findExactly(screen, lastingReference(screen, control))).toEqual([control]);
    }
  });
});

describe('export', () => {
  const journal = (task, screen, answer, ...calls) => [
    { type: 'started', task, settings: { url: 'https://shop.test/?q=Blue+mug' } },
    { type: 'observed', screen: `Page: Shop\n${screen}` },
    ...calls.flatMap(([call, ...targets]) => [
      { type: 'calling', call, targets },
      { type: 'called', call, ok: true },
    ]),
    { type: 'ended', result: { status: 'done', answer } },
  ];
  const TABLE = 'Item | Stock | Price\nCup | 4 | $9.00\nBlue mug | 2 | $24.00';

  test.each([
    ['Total: €42.00', 'What is the total?', '42.00', 'total = text("Total", like="€{}")\ndone(total)'],
    ['# Your quote\n120 per month', 'Get a quote', '120 per month', 'quote = text("Your quote")\ndone(quote)'],
    ['Status\nShipped', 'Get the status', 'Shipped', 'status = text("Status")\ndone(status)'],
    ['合计：42元', '合计是多少', '42元', '合计 = text("合计")\ndone(合计)'],
    [
      TABLE,
      'Price the Blue mug',
      'The price of the Blue mug is $24.00.',
      'price = text("Blue mug", column="Price")\ndone(f"The price of the Blue mug is {price}.")',
    ],
    ['Price: $42', 'Is it cheap?', 'Yes, only $42', 'price = text("Price")\ndone(old(f"Yes, only {price}"))'],
    [TABLE, 'Which costs least?', 'Cup', 'done(old("Cup"))'],
    [TABLE, 'Add up the prices', '$33.00', 'done(old("$33.00"))'],
    ['Page 3', 'How many results?', '3', 'done(old("3"))'],
  ])('on %j, for %j, the answer %j', (screen, task, answer, ending) => {
    expect(
      exportRun(journal(task, screen, answer))
        .split('\n\n')
        .at(-1),
    ).toBe(`${ending}\n`);
  });

  test('--set names a value wherever the run used it, and only one that it used', () => {
    const add = ['click(4)', { id: 4, role: 'button', name: 'Add', near: 'Blue mug' }];
    const events = journal('Add the\nBlue mug', TABLE, '$24.00', ['navigate("https://shop.test/s?q=Blue%20mug")'], add);
    const source = exportRun(events, { item: 'Blue mug' });
    expect(parseScript(source)).toMatchObject({ task: 'Add the\n{{ item }}', url: 'https://shop.test/?q={{ item }}' });
    for (const part of ['text(item, column="Price")', 's?q={quoted(item)}")', '"Add", near=item)'])
      expect(source).toContain(part);
    expect(() => exportRun(events, { item: 'Teapot' })).toThrow('has no value "Teapot"');
    expect(() => exportRun(events, { type: 'Blue mug' })).toThrow('cannot name a parameter');
  });

  test('a run that did not finish gives a script that does not claim to', () => {
    expect(exportRun(journal('Go', '', '').slice(0, -1))).toContain('fail("The recorded run got no further');
  });
});
