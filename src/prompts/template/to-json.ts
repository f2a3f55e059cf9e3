import { order } from './compare.ts';
import { allowText, spend } from './limits.ts';
import { joinTexts, repr } from './print-value.ts';
import { mismatch, numberIn, plain, sequenceIn, type Value } from './values.ts';

const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** As Jinja2's `tojson`: sorted keys, only ASCII, and nothing that HTML reads as markup. */
export function toJson(given: Value, indent: string | undefined, margin = '\n'): string {
  spend();
  const value = plain(given);
  if (value === null || typeof value === 'boolean') return String(value);
  if (numberIn(value) !== undefined) return repr(value);
  if (typeof value === 'string') {
    allowText(value.length);
    return JSON.stringify(value).replace(/[<>&'\x7f-\uffff]/g, escapeUnit);
  }
  const inner = margin + (indent ?? '');
  const print = (item: Value): string => toJson(item, indent, inner);
  const enclose = (open: string, parts: string[], close: string): string =>
    indent === undefined || parts.length === 0
      ? open + joinTexts(parts, ', ') + close
      : open + inner + joinTexts(parts, `,${inner}`) + margin + close;
  if (!(value instanceof Map)) return enclose('[', (sequenceIn(value) ?? mismatch('data', value)).map(print), ']');
  const pairs = [...value].sort(([a], [b]) => order(a, b));
  const fields = pairs.map(([key, item]) => `${print(typeof key === 'string' ? key : print(key))}: ${print(item)}`);
  return enclose('{', fields, '}');
}
