import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hostMatches } from '../../src/core/host-pattern.ts';
import { Redactor } from '../../src/extensions/secrets/redactor.ts';
import { parseTotp, totpCode } from '../../src/extensions/secrets/totp.ts';

const HIDDEN = '[secret:KEY]';
const watching = (value) => {
  const redactor = new Redactor();
  redactor.watch('KEY', value);
  return redactor;
};

const unit = fc.constantFrom(...'abcXYZ019 -+%&"\'\\/<>=;#éİß€😀');
const values = fc.string({ unit, minLength: 2, maxLength: 30 }).map((middle) => `k7${middle}Q9z!`);
const everyUnit = (value, write) => value.replace(/[\s\S]/g, (char) => write(char.charCodeAt(0)));
const ENCODINGS = {
  plain: (value) => value,
  url: encodeURIComponent,
  'url, in lower case': (value) => encodeURIComponent(value).replace(/%../g, (hex) => hex.toLowerCase()),
  'url, twice': (value) => encodeURIComponent(encodeURIComponent(value)),
  form: (value) => String(new URLSearchParams({ value })).slice('value='.length),
  json: (value) => JSON.stringify(value).slice(1, -1),
  'json, all escaped': (value) => everyUnit(value, (code) => `\\u${code.toString(16).padStart(4, '0')}`),
  'json in a url': (value) => encodeURIComponent(JSON.stringify(value).slice(1, -1)),
  html: (value) => value.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`),
  'broken over lines': (value) => [...value].join('\n'),
};

test.each(Object.entries(ENCODINGS))('a value is replaced, and nothing else: %s', (_name, encode) => {
  const holds = fc.property(values, (value) => {
    expect(watching(value).redact(`a%20b (${encode(value)}) c - d`)).toBe(`a%20b (${HIDDEN}) c - d`);
  });
  fc.assert(holds, { seed: 7, numRuns: 200 });
});

test('text without the value is left alone, and redacting twice changes no more', () => {
  const redactor = watching('secret:KEY');
  const holds = fc.property(fc.string({ unit }), (text) => {
    expect(redactor.redact(text)).toBe(text);
    expect(redactor.redact(redactor.redact(`${text} secret:KEY`))).toBe(`${text} ${HIDDEN}`);
  });
  fc.assert(holds, { seed: 7 });
});

test.each([
  ['4111111111111111', 'Card 4111 1111-1111 1111.', `Card ${HIDDEN}.`],
  ['Zebra-81-quilt', 'ZEBRA-81-QUILT', HIDDEN],
  ['Zebra-81-quilt', 'Key: Zebra-8… (copy)', `Key: ${HIDDEN}… (copy)`],
  ['Zebra-81-quilt', '...81-quilt is set', `...${HIDDEN} is set`],
  ['Zebra-81-quilt', 'It is Zebra-81-qui', `It is ${HIDDEN}`],
  ['Zebra-81-quilt', `Basic ${btoa('ada:Zebra-81-quilt')}`, `Basic YWRhOl${HIDDEN}`],
  ['Password123!', 'Password', 'Password'],
  ['ada@example.com', 'example.com', 'example.com'],
  ['4821', 'PIN 4821, order 148213', `PIN ${HIDDEN}, order 148213`],
  ['marble', 'Marble, marbles, pw=marble', `${HIDDEN}, marbles, pw=${HIDDEN}`],
  ['admin', 'Ask an admin', 'Ask an admin'],
])('with the value %s, %j becomes %j', (value, text, redacted) => {
  expect(watching(value).redact(text)).toBe(redacted);
});

test('a value spread over several texts is hidden in each', () => {
  const parts = ['Key: Ze', 'bra-8', '1-quilt!', 'Next'];
  expect(watching('Zebra-81-quilt').redactParts(parts)).toEqual([`Key: ${HIDDEN}`, HIDDEN, `${HIDDEN}!`, 'Next']);
});

test('a common word is hidden once typed, except in what was there before', () => {
  const redactor = watching('password');
  redactor.redactParts(['Forgot your password?']);
  redactor.typing('KEY', 'password');
  expect(redactor.redactParts(['Forgot your password?', 'Password', 'You typed password'])).toEqual([
    'Forgot your password?',
    'Password',
    `You typed ${HIDDEN}`,
  ]);
});

test.each([
  ['SHA1', 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ', 59, '94287082'],
  ['SHA1', 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ', 1111111109, '07081804'],
  ['SHA256', 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQGEZA', 20000000000, '77737706'],
])('one-time codes agree with RFC 6238: %s', (algorithm, key, seconds, code) => {
  const totp = parseTotp('KEY', `otpauth://totp/x?secret=${key}&digits=8&algorithm=${algorithm}`);
  expect(totpCode(totp, seconds * 1000)).toBe(code);
});

test.each([
  ['shop.test', 'https://SHOP.test./a', true],
  ['shop.test', 'https://pay.shop.test', false],
  ['*.shop.test', 'https://pay.shop.test', true],
  ['*.shop.test', 'https://myshop.test', false],
  ['shop.test', 'https://shop.test@other.test', false],
  ['shop.test:443', 'https://shop.test', true],
  ['localhost:3000', 'http://localhost:3001', false],
  ['bücher.test', 'https://xn--bcher-kva.test', true],
  ['*', 'null', false],
])('%s against %s is %s', (pattern, address, matches) => {
  expect(hostMatches(pattern, address)).toBe(matches);
});
