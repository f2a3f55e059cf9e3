import { quote } from '../../core/print-screen.ts';
import { type Builtin, builtin } from './builtin.ts';
import { refuse } from './fault.ts';
import { formatPercent } from './format.ts';
import { allowText } from './limits.ts';
import { pairsOf } from './members.ts';
import { joinTexts, repeatText, str } from './print-value.ts';
import { capitalize, center, replace, splitLines, strip } from './string-methods.ts';
import { asInteger, itemsOf, sequenceIn, Tuple, truthy, type Value } from './values.ts';
import { wrapLine } from './wrap-line.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' };

const onText = (signature: string, run: (text: string, ...args: Value[]) => Value): Builtin =>
  builtin(signature, (value: Value, ...args) => {
    const text = str(value);
    allowText(text.length);
    return run(text, ...args);
  });

function indent(text: string, width: Value = 4, first: Value = false, blank: Value = false): string {
  const margin = typeof width === 'string' ? width : repeatText(' ', asInteger(width));
  const lines = splitLines(`${text}\n`);
  const indents = (line: string, index: number): boolean =>
    index === 0 ? truthy(first) : line !== '' || truthy(blank);
  return joinTexts(
    lines.map((line, index) => (indents(line, index) ? margin + line : line)),
    '\n',
  );
}

function truncate(text: string, length: Value = 255, killWords: Value = false, end: Value = '...', leeway: Value = 5) {
  const characters = [...text];
  const room = asInteger(length) - [...str(end)].length;
  if (room < 0) refuse('The length is less than that of the ending.');
  if (characters.length <= asInteger(length) + asInteger(leeway ?? 5)) return text;
  const kept = characters.slice(0, room).join('');
  return (truthy(killWords) || !kept.includes(' ') ? kept : kept.slice(0, kept.lastIndexOf(' '))) + str(end);
}

function wordwrap(text: string, width: Value = 79, long: Value = true, joint: Value = null, hyphens: Value = true) {
  const between = str(joint ?? '\n');
  const wrap = (line: string) => joinTexts(wrapLine(line, asInteger(width), truthy(long), truthy(hyphens)), between);
  return joinTexts(splitLines(text).map(wrap), between);
}

function percentEncode(value: Value): string {
  const text = str(value);
  allowText(text.length);
  const encode = (byte: number) => `%${byte.toString(16).toUpperCase().padStart(2, '0')}`;
  return text.replace(/[^\w.~-]+/g, (run) => [...Buffer.from(run)].map(encode).join(''));
}

function urlencode(value: Value): string {
  const pairs = value instanceof Map ? pairsOf(value) : sequenceIn(value);
  if (!pairs) return percentEncode(value).replaceAll('%2F', '/');
  const fields = pairs.map((pair) => itemsOf(pair).map(percentEncode).join('='));
  return joinTexts(fields, '&').replaceAll('%20', '+');
}

const escapeHtml = onText('', (text) => text.replace(/[&<>"']/g, (mark) => ENTITIES[mark] ?? mark));

export const TEXT_FILTERS: Record<string, Builtin> = {
  string: builtin('', str),
  safe: builtin('', str),
  quote: onText('', quote),
  escape: escapeHtml,
  e: escapeHtml,
  upper: onText('', (text) => text.toUpperCase()),
  lower: onText('', (text) => text.toLowerCase()),
  capitalize: onText('', capitalize),
  title: onText('', (text) => text.replace(/[^-\s({[<]+/g, capitalize)),
  trim: onText('chars?', (text, characters = null) => strip(text, characters)),
  center: onText('width?', (text, width = 80) => center(text, asInteger(width))),
  replace: onText('old new count?', (text, old, fresh, count = null) =>
    replace(text, str(old), str(fresh), asInteger(count ?? -1)),
  ),
  indent: onText('width? first? blank?', indent),
  truncate: onText('length? killwords? end? leeway?', truncate),
  wordwrap: onText('width? break_long_words? wrapstring? break_on_hyphens?', wordwrap),
  wordcount: onText('', (text) => text.match(/[\p{L}\p{N}_]+/gu)?.length ?? 0),
  urlencode: builtin('', urlencode),
  format: (value, args, keywords) => formatPercent(str(value), keywords.size > 0 ? new Map(keywords) : new Tuple(args)),
};
