import { refuse, type Source, TemplateError } from './fault.ts';
import { spend } from './limits.ts';
import { Fragment } from './output.ts';

/** All that a template can hold. None of it is an object or function of the host. */
export type Value = null | boolean | number | string | Value[] | Dict | Float | Tuple | Fragment | Entity | Undefined;
export type Dict = Map<Value, Value>;
export type Keywords = ReadonlyMap<string, Value>;
export type Callable = (args: Value[], keywords: Keywords) => Value;

/** A float that is whole, such as 2.0. Any other number is a JavaScript number. */
export class Float {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }
}

export const float = (value: number): number | Float => (Number.isInteger(value) ? new Float(value) : value);

/** A sequence that is not a list. */
export class Tuple {
  readonly items: Value[];
  /** Names for the first items, as the groups of `groupby` have. */
  readonly fields: string[];

  constructor(items: Value[], fields: string[] = []) {
    this.items = items;
    this.fields = fields;
  }
}

/** A map of an entity's attributes, or what works each out when it is asked for. */
export interface Members {
  get(name: string): Value | undefined;
  keys(): Iterable<string>;
}

/** A function, a macro, a loop, a namespace or an imported file. */
export class Entity {
  readonly kind: string;
  readonly members: Members;
  readonly call: Callable | undefined;

  constructor(kind: string, members: Members, call?: Callable) {
    this.kind = kind;
    this.members = members;
    this.call = call;
  }
}

const NO_MEMBERS = new Map<string, Value>();
export const callable = (call: Callable): Entity => new Entity('function', NO_MEMBERS, call);

/**
 * An unknown `variable` allows no use at all. A missing `member` may be tested and compared.
 * The `blank` of an inline `if` without `else` also prints as nothing.
 */
export class Undefined {
  readonly kind: 'variable' | 'member' | 'blank';
  private readonly explain: () => string;
  place: [Source, number] | undefined;

  constructor(kind: Undefined['kind'], explain: () => string) {
    this.kind = kind;
    this.explain = explain;
  }

  fail(): never {
    if (this.place) throw new TemplateError(...this.place, this.explain());
    return refuse(this.explain());
  }
}

export const plain = (value: Value): Exclude<Value, Fragment> => (value instanceof Fragment ? value.text : value);

export const isFloat = (value: Value): boolean =>
  value instanceof Float || (typeof value === 'number' && !Number.isInteger(value));

export function numberIn(value: Value): number | undefined {
  if (value instanceof Float) return value.value;
  return typeof value === 'number' || typeof value === 'boolean' ? Number(value) : undefined;
}

export function sequenceIn(value: Value): Value[] | undefined {
  if (value instanceof Tuple) return value.items;
  return Array.isArray(value) ? value : undefined;
}

export function typeName(value: Value): string {
  if (value instanceof Undefined) return value.fail();
  if (value === null) return 'none';
  if (value instanceof Entity) return `a ${value.kind}`;
  if (value instanceof Map) return 'a dict';
  if (value instanceof Tuple) return 'a tuple';
  if (value instanceof Float) return 'a number';
  if (value instanceof Fragment) return 'a string';
  return Array.isArray(value) ? 'a list' : `a ${typeof value}`;
}

export const mismatch = (wanted: string, value: Value): never =>
  refuse(`Expected ${wanted}, but got ${typeName(value)}.`);

export const asNumber = (value: Value): number => numberIn(value) ?? mismatch('a number', value);
export const asInteger = (value: Value): number =>
  isFloat(value) ? refuse('Expected a whole number.') : asNumber(value);
export const asDict = (value: Value): Dict => (value instanceof Map ? value : mismatch('a dict', value));

export function asString(value: Value): string {
  const text = plain(value);
  return typeof text === 'string' ? text : mismatch('a string', value);
}

export function asKey(value: Value): Value {
  const key = value instanceof Float ? value.value : plain(value);
  return key === null || typeof key !== 'object' ? key : mismatch('a string or a number as a key', value);
}

/** What a loop over the value would visit. */
export function itemsOf(value: Value): Value[] {
  const subject = plain(value);
  if (subject instanceof Undefined && subject.kind === 'blank') return [];
  if (typeof subject === 'string') spend(subject.length / 8);
  if (typeof subject === 'string') return [...subject];
  const items = subject instanceof Map ? [...subject.keys()] : (sequenceIn(subject) ?? mismatch('a list', subject));
  spend(items.length / 8);
  return items;
}

export function truthy(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value) || Number.isNaN(value);
  if (value instanceof Undefined) return value.kind === 'variable' && value.fail();
  if (value instanceof Fragment) return value.pieces.some(({ text, mark }) => text || mark);
  if (value instanceof Float) return value.value !== 0;
  return (value instanceof Map ? value.size : sequenceIn(value)?.length) !== 0;
}
