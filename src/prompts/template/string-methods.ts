import { type Builtin, builtin, table } from './builtin.ts';
import { refuse } from './fault.ts';
import { formatBraces, pad } from './format.ts';
import { allowItems } from './limits.ts';
import { joinTexts } from './print-value.ts';
import { asInteger, asString, itemsOf, Tuple, truthy, type Value } from './values.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the line ends that Python knows.
const LINE_END = /(\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029])/;

export function splitLines(text: string, keepEnds = false): string[] {
  const parts = text.split(LINE_END);
  if (parts.at(-1) === '') parts.pop();
  return parts.flatMap((part, index) => (index % 2 ? [] : [keepEnds ? part + (parts[index + 1] ?? '') : part]));
}

export function capitalize(text: string): string {
  const [first = ''] = text;
  return first.toUpperCase() + text.slice(first.length).toLowerCase();
}

export function center(text: string, width: number, fill = ' '): string {
  // Python puts an odd space on the left when the width is odd.
  const length = [...text].length;
  const odd = width > length && (width - length) % 2 === 1 && width % 2 === 1;
  return pad(odd ? fill + text : text, width, '^', fill);
}

export function strip(text: string, characters: Value, sides: 'both' | 'left' | 'right' = 'both'): string {
  if (characters === null) return sides === 'both' ? text.trim() : sides === 'left' ? text.trimStart() : text.trimEnd();
  const unwanted = new Set(asString(characters));
  const all = [...text];
  const stays = (character: string): boolean => !unwanted.has(character);
  if (!all.some(stays)) return '';
  const end = sides === 'left' ? all.length : all.findLastIndex(stays) + 1;
  return all.slice(sides === 'right' ? 0 : all.findIndex(stays), end).join('');
}

/** Splits at the first `limit` separators, or at all if that is negative. An empty one lies between characters. */
function splitAt(text: string, separator: string, limit: number): string[] {
  const parts = separator ? text.split(separator) : ['', ...text, ''];
  return limit < 0 || limit >= parts.length ? parts : [...parts.slice(0, limit), parts.slice(limit).join(separator)];
}

export const replace = (text: string, old: string, fresh: string, count: number): string =>
  joinTexts(splitAt(text, old, count), fresh);

function split(text: string, separator: Value, limit: number): string[] {
  if (separator !== null) return splitAt(text, asString(separator) || refuse('The separator is empty.'), limit);
  const words: string[] = [];
  for (const word of text.matchAll(/\S+/g)) {
    if (words.length === limit) return [...words, text.slice(word.index)];
    words.push(word[0]);
  }
  allowItems(words.length);
  return words;
}

export const reverseText = (text: string): string => [...text].reverse().join('');
export const isLower = (text: string): boolean => text === text.toLowerCase() && text !== text.toUpperCase();
export const isUpper = (text: string): boolean => text === text.toUpperCase() && text !== text.toLowerCase();

const method = builtin<string>;
const matches = (pattern: RegExp) => method('', (text) => pattern.test(text));
const choices = (value: Value): string[] => (value instanceof Tuple ? value.items : [value]).map(asString);
const position = (text: string, unit: number): number => (unit < 0 ? -1 : [...text.slice(0, unit)].length);
const justify = (align: string) =>
  method('width fillchar?', (text, width, fill = ' ') => pad(text, asInteger(width), align, asString(fill)));

export const STRING_METHODS = table<Builtin<string>>({
  upper: method('', (text) => text.toUpperCase()),
  lower: method('', (text) => text.toLowerCase()),
  capitalize: method('', capitalize),
  title: method('', (text) => text.replace(/\p{Cased}+/gu, capitalize)),
  strip: method('chars?', (text, characters = null) => strip(text, characters)),
  lstrip: method('chars?', (text, characters = null) => strip(text, characters, 'left')),
  rstrip: method('chars?', (text, characters = null) => strip(text, characters, 'right')),
  split: method('sep? maxsplit?', (text, separator = null, limit = -1) => split(text, separator, asInteger(limit))),
  rsplit: method('sep? maxsplit?', (text, separator = null, limit = -1) =>
    split(reverseText(text), separator === null ? null : reverseText(asString(separator)), asInteger(limit))
      .map(reverseText)
      .reverse(),
  ),
  splitlines: method('keepends?', (text, keepEnds = false) => splitLines(text, truthy(keepEnds))),
  partition: method('sep', (text, separator) => {
    const [before = '', after] = split(text, asString(separator), 1);
    return new Tuple(after === undefined ? [before, '', ''] : [before, separator, after]);
  }),
  join: method('iterable', (text, items) => joinTexts(itemsOf(items).map(asString), text)),
  replace: method('old new count?', (text, old, fresh, count = -1) =>
    replace(text, asString(old), asString(fresh), asInteger(count)),
  ),
  startswith: method('prefix', (text, prefix) => choices(prefix).some((choice) => text.startsWith(choice))),
  endswith: method('suffix', (text, suffix) => choices(suffix).some((choice) => text.endsWith(choice))),
  removeprefix: method('prefix', (text, prefix) =>
    text.startsWith(asString(prefix)) ? text.slice(asString(prefix).length) : text,
  ),
  removesuffix: method('suffix', (text, suffix) =>
    text.endsWith(asString(suffix)) ? text.slice(0, text.length - asString(suffix).length) : text,
  ),
  find: method('sub', (text, part) => position(text, text.indexOf(asString(part)))),
  rfind: method('sub', (text, part) => position(text, text.lastIndexOf(asString(part)))),
  count: method('sub', (text, part) => splitAt(text, asString(part), -1).length - 1),
  center: method('width fillchar?', (text, width, fill = ' ') => center(text, asInteger(width), asString(fill))),
  ljust: justify('<'),
  rjust: justify('>'),
  zfill: method('width', (text, width) => {
    const sign = /^[-+]?/.exec(text)?.[0] ?? '';
    return sign + pad(text.slice(sign.length), asInteger(width) - sign.length, '>', '0');
  }),
  isdigit: matches(/^\p{Nd}+$/u),
  isalpha: matches(/^\p{L}+$/u),
  isalnum: matches(/^[\p{L}\p{N}]+$/u),
  isspace: matches(/^\s+$/),
  islower: method('', isLower),
  isupper: method('', isUpper),
  format: formatBraces,
});
