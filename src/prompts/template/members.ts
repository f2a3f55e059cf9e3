import { didYouMean } from '../../util/nearest.ts';
import { type Builtin, builtin, table } from './builtin.ts';
import { equal } from './compare.ts';
import { refuse } from './fault.ts';
import { allowItems, allowText } from './limits.ts';
import { repr } from './print-value.ts';
import { STRING_METHODS } from './string-methods.ts';
import {
  asInteger,
  asKey,
  callable,
  type Dict,
  Entity,
  itemsOf,
  type Keywords,
  mismatch,
  plain,
  sequenceIn,
  Tuple,
  typeName,
  Undefined,
  type Value,
} from './values.ts';

export function pairsOf(dict: Dict): Tuple[] {
  allowItems(dict.size);
  return [...dict].map((pair) => new Tuple(pair));
}

/** As Python's `dict.update`. */
export function update(dict: Dict, [other = []]: Value[], keywords: Keywords): Dict {
  for (const pair of other instanceof Map ? pairsOf(other) : itemsOf(other)) {
    const [key = null, value = null] = itemsOf(pair);
    dict.set(asKey(key), value);
  }
  for (const [key, value] of keywords) dict.set(key, value);
  return dict;
}

function append(list: Value[], items: Value[]): null {
  for (const item of [...items]) list.push(item);
  // Only the limit on length is at stake: the items were paid for when they were made.
  if (list.length % 1024 < items.length) allowItems(list.length);
  return null;
}

const valueOr = (value: Value | undefined, fallback: () => Value): Value => (value === undefined ? fallback() : value);

export const DICT_METHODS = table<Builtin<Dict>>({
  items: builtin('', pairsOf),
  keys: builtin('', itemsOf),
  values: builtin<Dict>('', (dict) => itemsOf([...dict.values()])),
  get: builtin<Dict>('key default?', (dict, key, fallback = null) => valueOr(dict.get(asKey(key)), () => fallback)),
  update: (dict, args, keywords) => update(dict, args, keywords) && null,
});

export const LIST_METHODS = table<Builtin<Value[]>>({
  count: builtin<Value[]>('value', (list, value) => list.filter((item) => equal(item, value)).length),
  index: builtin<Value[]>('value', (list, value) => {
    const index = list.findIndex((item) => equal(item, value));
    return index < 0 ? refuse(`${repr(value)} is not in the list.`) : index;
  }),
  append: builtin<Value[]>('value', (list, value) => append(list, [value])),
  extend: builtin<Value[]>('values', (list, values) => append(list, itemsOf(values))),
  pop: builtin<Value[]>('index?', (list, index = -1) =>
    valueOr(list.splice(asInteger(index), 1)[0], () => refuse('The list has no such item to pop.')),
  ),
});

function bind<Subject>(subject: Subject, method: Builtin<Subject> | undefined): Value | undefined {
  return method && callable((args, keywords) => method(subject, args, keywords));
}

function methodOf(subject: Value, name: Value): Value | undefined {
  if (typeof name !== 'string') return undefined;
  if (subject instanceof Map) return bind(subject, DICT_METHODS.get(name));
  if (Array.isArray(subject)) return bind(subject, LIST_METHODS.get(name));
  if (subject instanceof Tuple)
    return subject.items[subject.fields.indexOf(name)] ?? methodOf([...subject.items], name);
  if (typeof subject !== 'string') return undefined;
  allowText(subject.length);
  return bind(subject, STRING_METHODS.get(name));
}

function entryOf(subject: Value, key: Value): Value | undefined {
  if (subject instanceof Undefined) subject.fail();
  if (subject instanceof Map) return subject.get(key);
  if (subject instanceof Entity) return typeof key === 'string' ? subject.members.get(key) : undefined;
  if (!Number.isInteger(key)) return undefined;
  return (typeof subject === 'string' ? itemsOf(subject) : sequenceIn(subject))?.at(Number(key));
}

function missing(subject: Value, key: Value): Undefined {
  return new Undefined('member', () => {
    if (typeof key !== 'string') return `There is no item ${repr(key)} in ${typeName(subject)}.`;
    const members = subject instanceof Entity ? subject.members : subject instanceof Map ? subject : STRING_METHODS;
    return `Unknown attribute "${key}" of ${typeName(subject)}.${didYouMean(key, [...members.keys()].map(String))}`;
  });
}

/** `target.name`. As in Jinja2, a method comes before a key of the same name. */
export function attributeOf(target: Value, name: string): Value {
  const subject = plain(target);
  return methodOf(subject, name) ?? valueOr(entryOf(subject, name), () => missing(subject, name));
}

/** `target[key]`. */
export function itemOf(target: Value, given: Value): Value {
  const [subject, key] = [plain(target), asKey(given)];
  return valueOr(entryOf(subject, key), () => methodOf(subject, key) ?? missing(subject, key));
}

/** `target[start:stop:step]`. */
export function sliceOf(target: Value, [start = null, stop = null, stride = null]: Value[]): Value {
  const subject = plain(target);
  const items = subject instanceof Map ? mismatch('a list', subject) : itemsOf(subject);
  const step = stride === null ? 1 : asInteger(stride) || refuse('A slice cannot have a step of 0.');
  const [low, high] = step > 0 ? [0, items.length] : [-1, items.length - 1];
  const clamp = (bound: number) => Math.min(high, Math.max(low, bound < 0 ? bound + items.length : bound));
  const from = start === null ? (step > 0 ? low : high) : clamp(asInteger(start));
  const to = stop === null ? (step > 0 ? high : low) : clamp(asInteger(stop));
  const taken = Array.from({ length: Math.ceil((to - from) / step) }, (_, index) => items[from + index * step] ?? null);
  if (typeof subject === 'string') return taken.join('');
  return subject instanceof Tuple ? new Tuple(taken) : taken;
}
