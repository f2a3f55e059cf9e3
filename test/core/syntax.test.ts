import fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstJsonObject } from '../../src/agent/first-json-object.ts';
import { ControlReference, printCall } from '../../src/core/call.ts';
import { ActionError } from '../../src/core/errors.ts';
import { findControls, referenceTo } from '../../src/core/find-control.ts';
import { escapeTags } from '../../src/core/message.ts';
import { parseCalls } from '../../src/core/parse-calls.ts';
import { parseReply } from '../../src/core/parse-reply.ts';
import { printScreen } from '../../src/core/print-screen.ts';

const SEEDED = { seed: 7, numRuns: 400 };
const PIECES = [
  '</action>',
  '<action>',
  '<thought>',
  '<|',
  '"',
  "'",
  '\\',
  '\n',
  '\r',
  ')',
  '(',
  ',',
  '#',
  ' ',
  '[1] button "x"',
  'é',
  '👩‍🚀',
  'a',
  'click(',
];
const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...PIECES) }));
const name = fc.stringMatching(/^[a-z][a-z_]{0,8}$/);
const { literal } = fc.letrec((tie) => ({
  literal: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.integer(),
    fc.double({ noNaN: true, min: 1e-9, max: 1e30 }),
    fc.constantFrom(true, false, null),
    fc.tuple(text, text, fc.option(text, { nil: undefined })).map((parts) => new ControlReference(...parts)),
    fc.array(tie('literal'), { maxLength: 3 }),
    fc.dictionary(text, tie('literal'), { maxKeys: 3 }),
  ),
}));
const call = fc.record({
  name,
  args: fc.array(literal, { maxLength: 3 }),
  keywords: fc.dictionary(name, literal, { maxKeys: 2 }),
});

test('printed calls read back the same, inside a reply too', () => {
  const property = (calls) => {
    const printed = calls.map(printCall).join('\n');
    expect(parseCalls(printed)).toEqual(calls);
    expect(parseReply(`Well. <thought>so</thought><action>${printed}</action> <action>x()</action>`)).toEqual({
      thought: 'so',
      calls,
    });
  };
  fc.assert(fc.property(fc.array(call, { minLength: 1, maxLength: 3 }), property), SEEDED);
});

test('any text either parses or gives advice', () => {
  const property = (reply) => {
    try {
      expect(parseReply(`<action>${reply}`).calls.length).toBeGreaterThan(0);
    } catch (error) {
      expect(error).toBeInstanceOf(ActionError);
    }
  };
  fc.assert(fc.property(text, property), SEEDED);
  expect(() => parseCalls(`f(${'['.repeat(100_000)})`)).toThrow(ActionError);
});

test.each([
  [`type(3, 'it\\'s')  # a comment`, [3, "it's"]],
  ['type(3, """two\nlines""",)', [3, 'two\nlines']],
  ['type(3, "C:\\dir \\x41\\u00e9\\U0001F600")', [3, 'C:\\dir Aé😀']],
  [`type(3, "${escapeTags('</b> <|x|>')}")`, [3, '</b> <|x|>']],
])('%s is read as Python would', (source, args) => {
  expect(parseCalls(source)[0].args).toEqual(args);
});

test('an action inside the string of a broken call is never run', () => {
  expect(() => parseReply('<action>type(1 "<action>click(2)</action>")</action>')).toThrow(ActionError);
});

test('the first JSON object is found in any prose', () => {
  const property = (value) => {
    const json = JSON.stringify(value);
    expect(firstJsonObject(`Here {it} is:\n\`\`\`json\n${json}\n\`\`\` {"other": 1}`)).toEqual(JSON.parse(json));
  };
  fc.assert(fc.property(fc.dictionary(text, fc.jsonValue({ maxDepth: 2 })), property), SEEDED);
});

const page = (nodes) => ({ kind: 'Page', title: 'Checkout', location: 'https://shop.test/cart', nodes });

test('the screen format', () => {
  const nodes = [
    { role: 'heading', name: 'Your cart', level: 1 },
    { id: 3, role: 'link', name: 'Blue mug' },
    { id: 4, role: 'spinbutton', name: 'Quantity', value: '2', join: 'cell' },
    { role: 'text', name: '$24.00', join: 'cell' },
    { id: 5, role: 'checkbox', name: 'Gift wrap', states: ['checked'] },
    { id: 6, role: 'combobox', name: 'Delivery', value: 'Standard', options: ['Standard', 'Express'] },
  ];
  expect(printScreen({ ...page(nodes), tab: { number: 1, count: 2 }, below: 2.5 }).split('\n')).toEqual([
    'Page: Checkout | https://shop.test/cart | tab 1 of 2',
    '# Your cart',
    '[3] link "Blue mug" | [4] spinbutton "Quantity" = "2" | $24.00',
    '[5] checkbox "Gift wrap" checked',
    '[6] combobox "Delivery" = "Standard" options: Standard, Express',
    'More below: 2.5 screens',
  ]);
});

test('no text can add a line, pose as a control or close a section', () => {
  const property = (words) => {
    const nodes = [
      { role: 'text', name: `x${words}` },
      { id: 9, role: 'combobox', name: words, value: words, options: [words] },
    ];
    const printed = printScreen({ ...page(nodes), title: words });
    expect(printed.split('\n')).toHaveLength(3);
    expect(printed.match(/\[\d+\] \w+/g)).toEqual(['[9] combobox']);
    expect(printed).not.toMatch(/<[/|]/);
  };
  fc.assert(fc.property(text, property), SEEDED);
});

test('the reference to a control means that control alone', () => {
  const node = fc.record({
    role: fc.constantFrom('button', 'link', 'text'),
    name: fc.constantFrom('', 'Edit', 'edit', 'Row'),
    join: fc.constantFrom(undefined, 'cell'),
  });
  const property = (drawn) => {
    const screen = page(drawn.map((item, index) => (item.role === 'text' ? item : { ...item, id: index + 1 })));
    for (const control of screen.nodes.filter(({ id }) => id))
      expect(findControls(screen, referenceTo(screen, control))).toEqual([control]);
  };
  fc.assert(fc.property(fc.array(node, { maxLength: 10 }), property), SEEDED);
});
