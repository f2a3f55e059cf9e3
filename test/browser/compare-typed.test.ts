import { expect, test } from 'vitest';
import { compareRichText, compareTyped } from '../../src/core/compare-typed.ts';

test.each([
  ['5551234567', '(555) 123-4567'],
  ['5551234567', '+1 (555) 123-4567'],
  ['555-123-4567', '5551234567'],
  ['4242424242424242', '4242 4242 4242 4242'],
  ['de12 3456', 'DE123456'],
  ['12.5', '$12.50'],
  ['1250', '1.250,00 €'],
  ['1,250.00', '1250'],
  ['12,50', '12.5'],
  ['5', '05'],
  ['1231', '12/31'],
  ['12252031', '12/25/2031'],
  ['2031-03-09', '9 Mar 2031'],
  [' Ann ', 'Ann'],
  ['', '(___) ___-____'],
])('%j is only formatted as %j', (typed, held) => expect(compareTyped(typed, held)).toBe('formatted'));

test.each([
  ['12,50', '1250'],
  ['1.250', '1250'],
  ['1250', '12.50'],
  ['-5', '5'],
  ['007', '7'],
  ['12 kg', '12'],
  ['INV-2031-0044', 'INV-2031'],
  ['ann@shop.test', 'annshoptest'],
  ['Ann Lee', 'AnnLee'],
  ['Hello!', 'Hello'],
  ['Zoë', 'Zo'],
  ['new', 'oldnew'],
  ['2031-03-09', '20/31/0309'],
  ['a\nb', 'ab'],
  ['', 'kept'],
])('%j differs from %j', (typed, held) => expect(compareTyped(typed, held)).toBe('different'));

test('an amount is never taken for another, however either is written', () => {
  let seed = 19;
  const random = (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  for (let round = 0; round < 500; round++) {
    const amount = (1 + random(9_999_999)) / 100;
    const locale = ['en-US', 'de-DE', 'fr-FR', 'de-CH'][random(4)];
    const written = (value) => value.toLocaleString(locale, { minimumFractionDigits: 2, maximumFractionDigits: 2 });
    expect(compareTyped(amount.toFixed(2), written(amount)), written(amount)).not.toBe('different');
    expect(compareTyped(amount.toFixed(2), written(amount * 100)), written(amount)).toBe('different');
  }
});

test('a rich editor may space paragraphs and apply Markdown, but not lose a line or a sign', () => {
  expect(compareRichText('# Plan\n\n**Bring** "tea"', 'Plan\nBring “tea”')).toBe('formatted');
  expect(compareRichText('one\ntwo', 'one two')).toBe('different');
  expect(compareRichText('a < b', 'a b')).toBe('different');
});
