import { expect, test } from 'vitest';
import { cardMatcher } from '../../src/prompts/card-matches.ts';

test.each([
  ['shop.test', 'https://shop.test/a', true],
  ['Shop.test', 'http://www.shop.test.:8080/', true],
  ['bücher.test', 'https://xn--bcher-kva.test/', true],
  ['shop.test', 'https://myshop.test/', false],
  ['shop.test', 'https://shop.test.other.test/', false],
  ['shop.test', 'https://other.test/shop.test?q=shop.test', false],
  ['shop.test', 'https://shop.test@other.test/', false],
  ['shop.test', 'about:blank', false],
  ['localhost:3000', 'http://localhost:3000/', true],
  ['localhost:3000', 'http://localhost:3001/', false],
  ['shop.test/cart', 'https://shop.test/cart/7?x=1', true],
  ['shop.test/cart', 'https://shop.test/cartoons', false],
  ['shop.test/cart/*', 'https://shop.test/cart', true],
  ['shop.test/cart/*', 'https://shop.test/?next=/cart/7', false],
  ['https://shop.test/*/issues', 'https://shop.test/a/b/issues/3', true],
  ['shop.test/*/issues', 'https://shop.test/a/pulls', false],
])('the pattern %s on the page %s: %s', (pattern, location, matches) => {
  expect(cardMatcher({ kind: 'Page', location })(pattern)).toBe(matches);
});

test.each([
  ['com.shop', 'App', 'com.shop', true],
  ['com.shop', 'App', 'com.shop.admin', false],
  ['Text Editor', 'Window', 'text editor', true],
  ['Text', 'Window', 'Text Editor', false],
])('the pattern %s on the %s %s: %s', (pattern, kind, location, matches) => {
  expect(cardMatcher({ kind, location })(pattern)).toBe(matches);
});
