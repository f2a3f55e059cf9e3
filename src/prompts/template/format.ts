import { refuse } from './fault.ts';
import { allowText } from './limits.ts';
import { padExponent, repeatText, repr, str } from './print-value.ts';
import {
  asDict,
  asInteger,
  asNumber,
  asString,
  isFloat,
  type Keywords,
  numberIn,
  Tuple,
  type Value,
} from './values.ts';

const SPECIFICATION = /^(?:(.)?([<>^=]))?([-+ ])?(0)?(\d+)?([,_])?(?:\.(\d+))?([sdfFeEgGxXob%])?$/su;
const BASES: Record<string, number> = { d: 10, x: 16, o: 8, b: 2 };

/** The exact digits up to `cut`, if the rest is exactly a half and they end in an even digit. Python keeps those. */
function evenHalf(exact: string, cut: number): string | undefined {
  const kept = exact.slice(0, cut).replace(/\.$/, '');
  return /^50*(e|$)/.test(exact.slice(cut)) && /[02468]$/.test(kept) ? kept : undefined;
}

/** Of a number that is not negative. */
export function toFixed(size: number, digits: number): string {
  if (size >= 1e21) return `${BigInt(size)}${(0).toFixed(digits).slice(1)}`;
  const exact = size.toFixed(100);
  return evenHalf(exact, exact.indexOf('.') + 1 + digits) ?? size.toFixed(digits);
}

function toExponential(size: number, digits: number): string {
  const exact = size.toExponential(100);
  const kept = evenHalf(exact, 2 + digits);
  return padExponent(kept ? kept + exact.slice(exact.indexOf('e')) : size.toExponential(digits));
}

function general(size: number, precision: number): string {
  const scientific = toExponential(size, precision - 1);
  const exponent = Number(scientific.split('e')[1]);
  const text = exponent < -4 || exponent >= precision ? scientific : toFixed(size, precision - 1 - exponent);
  return text.includes('.') ? text.replace(/\.?0*(e|$)/, '$1') : text;
}

function digitsOf(value: Value, type: string, precision: number | undefined): string {
  const size = Math.abs(asNumber(value));
  const base = BASES[type];
  if (base) return Math.abs(asInteger(value)).toString(base);
  if (type === 'f') return toFixed(size, precision ?? 6);
  if (type === '%') return `${toFixed(size * 100, precision ?? 6)}%`;
  if (type === 'e') return toExponential(size, precision ?? 6);
  if (type !== 'g' && precision === undefined) return str(value).replace(/^-/, '');
  const text = general(size, Math.max(1, precision ?? 6));
  return type === 'g' || /[.e]/.test(text) ? text : `${text}.0`;
}

export function pad(text: string, width: number, align: string, fill = ' '): string {
  const room = width - [...text].length;
  const before = align === '<' ? 0 : align === '^' ? Math.floor(room / 2) : room;
  return repeatText(fill, before) + text + repeatText(fill, room - before);
}

/** As Python's `format(value, specification)`. */
function formatValue(value: Value, specification: string): string {
  if (!specification) return str(value);
  const parts = SPECIFICATION.exec(specification) ?? refuse(`The format "${specification}" is not supported.`);
  const [, given, align, sign = '-', zero, width = 0, group, decimals, type = ''] = parts;
  const fill = given ?? zero;
  const precision = decimals === undefined ? undefined : Number(decimals);
  if (type === 's' || (!type && numberIn(value) === undefined)) {
    return pad([...asString(value)].slice(0, precision).join(''), Number(width), align ?? '<', fill);
  }
  const number = asNumber(value);
  let digits = digitsOf(value, type.toLowerCase() || (isFloat(value) ? '' : 'd'), precision);
  if (/[A-Z]/.test(type)) digits = digits.toUpperCase();
  if (group) digits = digits.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, group));
  const prefix = number < 0 || Object.is(number, -0) ? '-' : sign.replace('-', '');
  if (align === '=' || (zero && !align)) return prefix + pad(digits, Number(width) - prefix.length, '>', fill);
  return pad(prefix + digits, Number(width), align ?? '>', fill);
}

function counted(text: string): string {
  allowText(text.length);
  return text;
}

/** As Python's `text % values`. */
export function formatPercent(text: string, values: Value): string {
  const queue = values instanceof Tuple ? [...values.items] : [values];
  const pattern = /%(?:\(([^)]*)\))?([-+ 0]*)(\d*)(\.\d+)?(.?)/gs;
  const result = text.replace(pattern, (_, key, flags: string, width: string, precision = '', type: string = '') => {
    if (type === '%') return '%';
    if (!/[srdifFeEgGxXo]/.test(type)) refuse(`The format "%${type}" is not supported.`);
    const value = key === undefined ? queue.shift() : asDict(values).get(key);
    if (value === undefined) return refuse('The format has more fields than values.');
    const left = flags.includes('-');
    if ('sr'.includes(type)) {
      return counted(formatValue(type === 's' ? str(value) : repr(value), `${left ? '<' : '>'}${width}${precision}`));
    }
    const layout = `${left ? '<' : ''}${/\+/.exec(flags) ?? / /.exec(flags) ?? ''}${!left && flags.includes('0') ? 0 : ''}`;
    if ('di'.includes(type)) return formatValue(Math.trunc(asNumber(value)) + 0, `${layout}${width}d`);
    return formatValue(value, `${layout}${width}${precision}${type}`);
  });
  if (queue.length > 0 && !(values instanceof Map || Array.isArray(values))) {
    refuse('The format has fewer fields than values.');
  }
  return result;
}

/** As Python's `text.format(…)`, with plain names and positions as fields. */
export function formatBraces(text: string, args: Value[], keywords: Keywords): string {
  let position = 0;
  return text.replace(/\{\{|\}\}|\{([^{}!:]*)(![rs])?(?::([^{}]*))?\}|[{}]/g, (whole, field, conversion, layout) => {
    if (field === undefined) return whole.length === 2 ? whole.charAt(0) : refuse(`The format has a lone "${whole}".`);
    const value = /^\d*$/.test(field) ? args[field ? Number(field) : position++] : keywords.get(field);
    if (value === undefined) return refuse(`The format has no value for "${whole}".`);
    return counted(formatValue(conversion === '!r' ? repr(value) : conversion ? str(value) : value, layout ?? ''));
  });
}
