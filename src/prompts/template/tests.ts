import { type Builtin, builtin, table } from './builtin.ts';
import { calculate } from './calculate.ts';
import { compare, equal } from './compare.ts';
import { str } from './print-value.ts';
import { isLower, isUpper } from './string-methods.ts';
import { Entity, isFloat, numberIn, plain, sequenceIn, Undefined, type Value } from './values.ts';

const is = (check: (value: Value) => boolean): Builtin => builtin('', check);
const leaves = (value: Value, divisor: Value, rest: number): boolean => equal(calculate('%', value, divisor), rest);
const isCollection = is((value) => typeof plain(value) === 'string' || value instanceof Map || !!sequenceIn(value));

const COMPARISONS = {
  '==': ['eq', 'equalto'],
  '!=': ['ne'],
  '<': ['lt', 'lessthan'],
  '<=': ['le'],
  '>': ['gt', 'greaterthan'],
  '>=': ['ge'],
  in: [],
};

export const TESTS = table<Builtin>({
  defined: is((value) => !(value instanceof Undefined)),
  undefined: is((value) => value instanceof Undefined),
  none: is((value) => value === null),
  boolean: is((value) => typeof value === 'boolean'),
  true: is((value) => value === true),
  false: is((value) => value === false),
  integer: is(Number.isInteger),
  float: is(isFloat),
  number: is((value) => numberIn(value) !== undefined),
  string: is((value) => typeof plain(value) === 'string'),
  mapping: is((value) => value instanceof Map),
  iterable: isCollection,
  sequence: isCollection,
  callable: is((value) => value instanceof Entity && value.call !== undefined),
  lower: is((value) => isLower(str(value))),
  upper: is((value) => isUpper(str(value))),
  odd: is((value) => leaves(value, 2, 1)),
  even: is((value) => leaves(value, 2, 0)),
  divisibleby: builtin('num', (value: Value, divisor) => leaves(value, divisor, 0)),
  sameas: builtin('other', (value: Value, other) => value === other),
  ...Object.fromEntries(
    Object.entries(COMPARISONS).flatMap(([operator, aliases]) => {
      const test = builtin('other', (value: Value, other) => compare(operator, value, other));
      return [operator, ...aliases].map((name) => [name, test]);
    }),
  ),
});
