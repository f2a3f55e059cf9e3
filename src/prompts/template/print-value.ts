import { refuse } from './fault.ts';
import { allowText, spend } from './limits.ts';
import { asNumber, Entity, isFloat, plain, Tuple, Undefined, type Value } from './values.ts';

const UNPRINTABLE = /[\\'\p{C}\p{Z}]/gu;
const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t', ' ': ' ' };

export const padExponent = (text: string): string => text.replace(/e([-+])(\d)$/, 'e$10$2');

function printFloat(value: number): string {
  if (!Number.isFinite(value)) return String(value).replace('Infinity', 'inf').toLowerCase();
  const size = Math.abs(value);
  if (size >= 1e16 || (size > 0 && size < 1e-4)) return padExponent(value.toExponential());
  if (Object.is(value, -0)) return '-0.0';
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

function printString(text: string): string {
  allowText(text.length);
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const body = text.replace(UNPRINTABLE, (character) => {
    if (character === "'") return mark === "'" ? "\\'" : character;
    const hex = (character.codePointAt(0) ?? 0).toString(16);
    const [letter, width] = hex.length <= 2 ? ['x', 2] : hex.length <= 4 ? ['u', 4] : ['U', 8];
    return ESCAPES[character] ?? `\\${letter}${hex.padStart(width, '0')}`;
  });
  return mark + body + mark;
}

/** As Python's `repr`. */
export function repr(given: Value): string {
  spend();
  const value = plain(given);
  if (typeof value === 'string') return printString(value);
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (value instanceof Undefined) return value.fail();
  if (value instanceof Entity)
    return refuse(`A ${value.kind} cannot be printed.${value.call ? ' Call it with ().' : ''}`);
  if (Array.isArray(value)) return `[${value.map(repr).join(', ')}]`;
  if (value instanceof Tuple) return `(${value.items.map(repr).join(', ')}${value.items.length === 1 ? ',' : ''})`;
  if (value instanceof Map) return `{${[...value].map(([key, item]) => `${repr(key)}: ${repr(item)}`).join(', ')}}`;
  return isFloat(value) ? printFloat(asNumber(value)) : String(value);
}

/** As Python's `str`. */
export function str(given: Value): string {
  const value = plain(given);
  if (typeof value === 'string') return value;
  return value instanceof Undefined && value.kind === 'blank' ? '' : repr(value);
}

export function joinTexts(texts: string[], separator: string): string {
  allowText(texts.reduce((length, text) => length + text.length + separator.length, 0));
  return texts.join(separator);
}

export function repeatText(text: string, count: number): string {
  allowText(text.length * count);
  return text.repeat(Math.max(0, count));
}
