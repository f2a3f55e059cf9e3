import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeForms } from '../../src/models/embedded/decode.ts';
import { advance, startStates } from '../../src/models/embedded/form-automaton.ts';
import { nextTokenGrammar } from '../../src/models/embedded/next-token-grammar.ts';

const textOf = (chars) => fc.string({ unit: fc.constantFrom(...chars), maxLength: 5 });
const CHARS = ['a', 'n', '0', '1', '.', '"', '\\', '<', '\n', '🙂'];
const lengths = { minLength: fc.nat(1), maxLength: fc.integer({ min: 1, max: 3 }) };
const slot = fc.oneof(
  fc.constant({ slot: 'number' }),
  fc.record({ slot: fc.constantFrom('string', 'prose'), ...lengths }),
);
const anyForms = fc.array(fc.array(fc.oneof(textOf(CHARS), slot), { maxLength: 3 }), { minLength: 1, maxLength: 5 });

/** An independent reading of the forms, as a regular expression. */
function patternOf(forms) {
  const source = (part) => {
    if (typeof part === 'string') return part.replace(/[.\\]/g, '\\$&');
    if (part.slot === 'number') return String.raw`(0|[1-9]\d{0,8})(\.\d{1,9})?`;
    const char = part.slot === 'prose' ? '[^<\\n]' : String.raw`([^"\\\n]|\\["\\nrt])`;
    return `${char}{${part.minLength},${part.maxLength}}`;
  };
  return new RegExp(`^(${forms.map((form) => form.map(source).join('')).join('|')})$`, 'u');
}

test('the automaton accepts exactly the texts that fit a form', () => {
  const property = fc.property(anyForms, fc.array(textOf(CHARS), { minLength: 5 }), (forms, fillers) => {
    const filled = forms.map((form) => form.map((part, i) => (typeof part === 'string' ? part : fillers[i])).join(''));
    for (const text of [...filled, ...fillers]) {
      expect(advance(startStates(forms), text).some(({ final }) => final)).toBe(patternOf(forms).test(text));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

/** A model of one-character tokens that wants to say `reply`. `asked` is the text before each of its turns. */
function speller(reply) {
  const asked = [];
  const decoder = {
    tokenize: (text) => [...text].map((char) => char.codePointAt(0)),
    textOf: (tokens) => String.fromCodePoint(...tokens),
    grammar: async (gbnf) => gbnf,
    async next(tokens) {
      asked.push(decoder.textOf(tokens));
      return [...reply][tokens.length]?.codePointAt(0) ?? 'stop';
    },
  };
  return { decoder, asked };
}

test('the model is asked only at a choice, from the start of the word before it', async () => {
  const forms = ['Save', 'Send'].map((name) => [`<action>click(control("button", "${name}"))</action>`]);
  const { decoder, asked } = speller(forms[1][0]);
  expect(await decodeForms(decoder, forms)).toEqual({ text: forms[1][0], finish: 'stop' });
  expect(asked).toEqual(['<action>click(control("button", "', '<action>click(control("button", "S']);
});

test('a reply without a choice needs no model', async () => {
  const { decoder, asked } = speller('');
  expect((await decodeForms(decoder, [['back()']])).text).toBe('back()');
  expect(asked).toEqual([]);
});

test('a full slot is closed', async () => {
  const { decoder } = speller('"abcdefgh"');
  expect((await decodeForms(decoder, [['"', { slot: 'string', maxLength: 3 }, '"']])).text).toBe('"abc"');
});

test('thousands of forms give a small grammar', () => {
  const forms = Array.from({ length: 5000 }, (_, i) => [`<action>click(control("link", "Item ${i}"))</action>`]);
  expect(nextTokenGrammar(startStates(forms)).length).toBeLessThan(500);
});

test('choices and repeats nest', () => {
  const item = { slot: 'choice', forms: [['None'], [{ slot: 'number', whole: true }]] };
  const list = { slot: 'repeat', form: [item], separator: ', ', min: 1, max: 2 };
  const start = startStates([['[', list, ']', { slot: 'choice', forms: [[], ['!']] }]]);
  const texts = ['[1]', '[None, 20]!', '[]', '[1.5]', '[1, 2, 3]', '[1, ]'];
  expect(texts.filter((text) => advance(start, text).some(({ final }) => final))).toEqual(['[1]', '[None, 20]!']);
});

test('a span is any run of whole words of its text, and nothing else', () => {
  const word = fc.constantFrom('a', 'an', 'Ann', '27.90', 'ann@mail.test', 'é');
  const property = fc.property(
    fc.array(word, { minLength: 1, maxLength: 6 }),
    fc.nat(40),
    fc.nat(40),
    (words, from, to) => {
      const text = words.join(' ');
      const part = text.slice(from % text.length, (from % text.length) + 1 + to);
      const accepts = advance(startStates([[{ slot: 'span', texts: [text] }]]), part).some(({ final }) => final);
      expect(accepts).toBe(` ${text} `.includes(` ${part} `));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
