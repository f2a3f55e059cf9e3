import { type Builtin, builtin } from './builtin.ts';
import { calculate } from './calculate.ts';
import { equal, order } from './compare.ts';
import { refuse } from './fault.ts';
import { allowItems } from './limits.ts';
import { itemOf, pairsOf } from './members.ts';
import { joinTexts, repr, str } from './print-value.ts';
import { reverseText } from './string-methods.ts';
import { asDict, asInteger, itemsOf, numberIn, plain, Tuple, truthy, Undefined, type Value } from './values.ts';

/** Follows a path such as `address.city` or `0`. With no path, it is the item itself. */
export function follow(item: Value, path: Value, fallback: Value = null): Value {
  const steps = path === null ? [] : str(path).split('.');
  return steps.reduce((value, step) => {
    const found = itemOf(value, /^\d+$/.test(step) ? Number(step) : step);
    return found instanceof Undefined && fallback !== null ? fallback : found;
  }, item);
}

function folded(value: Value, caseSensitive: Value): Value {
  const key = plain(value);
  return typeof key === 'string' && !truthy(caseSensitive) ? key.toLowerCase() : key;
}

function sortBy(items: Value[], key: (item: Value) => Value, reverse: Value = false): Value[] {
  const sign = truthy(reverse) ? -1 : 1;
  const keyed = items.map((item) => ({ item, key: key(item) }));
  return keyed.sort((a, b) => sign * order(a.key, b.key)).map(({ item }) => item);
}

const onItems = (signature: string, run: (items: Value[], ...args: Value[]) => Value): Builtin =>
  builtin(signature, (value: Value, ...args) => run(itemsOf(value), ...args));

const orEmpty = (item: Value | undefined): Value =>
  item === undefined ? new Undefined('member', () => 'The list is empty.') : item;

const extreme = (largest: boolean): Builtin =>
  onItems('case_sensitive? attribute?', (items, caseSensitive = false, path = null) =>
    orEmpty(sortBy(items, (item) => folded(follow(item, path), caseSensitive), largest)[0]),
  );

function sort(items: Value[], reverse: Value = false, caseSensitive: Value = false, attribute: Value = null): Value[] {
  const paths = typeof attribute === 'string' ? attribute.split(',') : [attribute];
  return sortBy(items, (item) => paths.map((path) => folded(follow(item, path), caseSensitive)), reverse);
}

function unique(items: Value[], caseSensitive: Value = false, path: Value = null): Value[] {
  const seen = new Set<string | number>();
  return items.filter((item) => {
    const value = folded(follow(item, path), caseSensitive);
    const key = numberIn(value) ?? repr(value);
    return !seen.has(key) && seen.add(key);
  });
}

function groupBy(items: Value[], path: Value, fallback: Value = null, caseSensitive: Value = false): Value[] {
  const keyOf = (item: Value) => folded(follow(item, path, fallback), caseSensitive);
  const groups: [Value, ...Value[]][] = [];
  for (const item of sortBy(items, keyOf)) {
    const group = groups.at(-1);
    if (group && equal(keyOf(group[0]), keyOf(item))) group.push(item);
    else groups.push([item]);
  }
  return groups.map((group) => new Tuple([follow(group[0], path, fallback), group], ['grouper', 'list']));
}

function positive(value: Value): number {
  const count = asInteger(value);
  allowItems(count);
  return count > 0 ? count : refuse('The count must be at least 1.');
}

function batch(items: Value[], count: Value, filler: Value = null): Value[] {
  const size = positive(count);
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) => {
    const row = items.slice(index * size, (index + 1) * size);
    return filler === null ? row : row.concat(Array(size - row.length).fill(filler));
  });
}

function slice(items: Value[], count: Value, filler: Value = null): Value[] {
  const length = positive(count);
  const longer = items.length % length;
  const start = (index: number) => index * Math.floor(items.length / length) + Math.min(index, longer);
  return Array.from({ length }, (_, index) => {
    const column = items.slice(start(index), start(index + 1));
    return filler === null || index < longer ? column : [...column, filler];
  });
}

const length = onItems('', (items) => items.length);

export const LIST_FILTERS: Record<string, Builtin> = {
  length,
  count: length,
  list: onItems('', (items) => [...items]),
  first: onItems('', (items) => orEmpty(items[0])),
  last: onItems('', (items) => orEmpty(items.at(-1))),
  min: extreme(false),
  max: extreme(true),
  reverse: builtin('', (value: Value) =>
    typeof plain(value) === 'string' ? reverseText(str(value)) : itemsOf(value).toReversed(),
  ),
  join: onItems('d? attribute?', (items, separator = '', path = null) => {
    const texts = items.map((item) => str(follow(item, path)));
    return joinTexts(texts, str(separator));
  }),
  sum: onItems('attribute? start?', (items, path = null, start = 0) =>
    items.reduce((total, item) => calculate('+', total, follow(item, path)), start),
  ),
  sort: onItems('reverse? case_sensitive? attribute?', sort),
  unique: onItems('case_sensitive? attribute?', unique),
  groupby: onItems('attribute default? case_sensitive?', groupBy),
  batch: onItems('linecount fill_with?', batch),
  slice: onItems('slices fill_with?', slice),
  items: builtin('', (value: Value) => (value instanceof Undefined ? [] : pairsOf(asDict(value)))),
  dictsort: builtin(
    'case_sensitive? by? reverse?',
    (value: Value, caseSensitive = false, by = 'key', reverse = false) =>
      sortBy(pairsOf(asDict(value)), (pair) => folded(itemOf(pair, by === 'value' ? 1 : 0), caseSensitive), reverse),
  ),
};
