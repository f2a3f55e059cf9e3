import { type Builtin, builtin, NO_KEYWORDS, table, unknown } from './builtin.ts';
import { integer } from './calculate.ts';
import { refuse } from './fault.ts';
import { toFixed } from './format.ts';
import { follow, LIST_FILTERS } from './list-filters.ts';
import { repeatText, str } from './print-value.ts';
import { TESTS } from './tests.ts';
import { TEXT_FILTERS } from './text-filters.ts';
import { toJson } from './to-json.ts';
import {
  asInteger,
  asNumber,
  float,
  isFloat,
  itemsOf,
  numberIn,
  plain,
  truthy,
  Undefined,
  type Value,
} from './values.ts';

const DECIMAL = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;

export function builtinNamed(kind: 'filter' | 'test', name: string): Builtin {
  const known = kind === 'filter' ? FILTERS : TESTS;
  return known.get(name) ?? refuse(unknown(kind, name, known.keys()));
}

function parseNumber(given: Value): number | undefined {
  const value = plain(given);
  if (value instanceof Undefined) value.fail();
  if (typeof value !== 'string') return numberIn(value);
  const text = value.trim().replace(/(?<=\d)_(?=\d)/g, '');
  return DECIMAL.test(text) ? Number(text) : undefined;
}

function toInteger(value: Value, fallback: Value = 0, base: Value = 10): Value {
  const inBase = base !== 10 && typeof value === 'string';
  const number = inBase ? Number.parseInt(value.replace(/^0[bo]/i, ''), asInteger(base)) : parseNumber(value);
  return number === undefined || Number.isNaN(number) ? fallback : integer(Math.trunc(number));
}

function round(value: Value, precision: Value = 0, method: Value = 'common'): Value {
  const [number, digits] = [asNumber(value), asInteger(precision)];
  if (method === 'ceil' || method === 'floor') return float((Math[method](number * 10 ** digits) + 0) / 10 ** digits);
  if (method !== 'common') refuse('The method must be "common", "ceil" or "floor".');
  const scale = 10 ** Math.max(0, -digits);
  const rounded = Math.sign(number) * Number(toFixed(Math.abs(number) / scale, Math.max(0, digits))) * scale;
  return isFloat(value) ? float(rounded) : integer(rounded);
}

const looped = (value: Value): Value[] => (truthy(value) ? itemsOf(value) : []);

const map: Builtin = (value, [name, ...args], keywords) => {
  if (name !== undefined) return looped(value).map((item) => builtinNamed('filter', str(name))(item, args, keywords));
  const path = keywords.get('attribute') ?? refuse('"map" needs the name of a filter, or attribute=….');
  return looped(value).map((item) => follow(item, path, keywords.get('default')));
};

const select =
  (keeps: boolean, byAttribute: boolean): Builtin =>
  (value, given) => {
    const [path = refuse('The name of an attribute is missing.'), name, ...args] = byAttribute
      ? given
      : [null, ...given];
    const test: Builtin = name === undefined ? truthy : builtinNamed('test', str(name));
    return looped(value).filter((item) => test(follow(item, path), args, NO_KEYWORDS) === keeps);
  };

const fallBack = builtin('default_value? boolean?', (value: Value, fallback = '', whenFalse = false) =>
  value instanceof Undefined || (truthy(whenFalse) && !truthy(value)) ? fallback : value,
);

export const FILTERS: ReadonlyMap<string, Builtin> = table({
  ...TEXT_FILTERS,
  ...LIST_FILTERS,
  default: fallBack,
  d: fallBack,
  abs: builtin('', (value: Value) => (isFloat(value) ? float : integer)(Math.abs(asNumber(value)))),
  int: builtin('default? base?', toInteger),
  float: builtin('default?', (value: Value, fallback = float(0)) => {
    const number = parseNumber(value);
    return number === undefined ? fallback : float(number);
  }),
  round: builtin('precision? method?', round),
  tojson: builtin('indent?', (value: Value, indent = null) => {
    if (indent === null) return toJson(value, undefined);
    return toJson(value, typeof indent === 'string' ? indent : repeatText(' ', asInteger(indent)));
  }),
  map,
  select: select(true, false),
  reject: select(false, false),
  selectattr: select(true, true),
  rejectattr: select(false, true),
});
