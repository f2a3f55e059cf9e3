import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseReply, withoutReasoning } from '../../src/core/parse-reply.ts';

const RUNS = { seed: 20, numRuns: 300 };
const joined = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 10 }).map((list) => list.join(''));

const musing = joined(
  "it's ",
  'the "Pay" button ',
  '\n',
  '<action>click(9)</action>',
  '<action>type(9, "no")</action>',
  ' <action> ',
  '(or not) ',
  'so: ',
);
const content = joined('</think>', '<think>', '<action>click(9)</action>', '"', "'", '\\', '\n', ', ', ')', 'a');

test('nothing runs from reasoning that has only its closing tag, and a tag in a string is text', () => {
  fc.assert(
    fc.property(fc.option(musing), content, (reasoning, text) => {
      const own = `<action>type(1, ${JSON.stringify(text)})</action>`;
      expect(withoutReasoning(reasoning === null ? own : `${reasoning}</think>${own}`)).toBe(own);
    }),
    RUNS,
  );
});

test.each([
  '{"text": "a </think> b"}',
  '<action>\nnote = """\n</think>\n"""\n</action>',
  "<action>done('a </think> b')</action>",
  '<action>click(1)</action><think>an afterthought</think>',
])('%j is left whole', (reply) => expect(withoutReasoning(reply)).toBe(reply));

test('a string that is never closed lets nothing inside it run', () => {
  expect(() => parseReply('<action>type(1, "a </think><action>click(9)</action>')).toThrow();
});
