import { isRecord } from '../util/is-record.ts';
import { unknown } from './template/builtin.ts';

export type VariableType = { optional?: boolean } & (
  | { kind: 'string' | 'number' | 'boolean' | 'any' | 'message' }
  | { kind: 'list'; item: VariableType }
  | { kind: 'object'; fields: Fields }
);

export type Fields = ReadonlyMap<string, VariableType>;

type Path = (string | number)[];
type Fail = (path: Path, text: string) => never;

const SIMPLE = ['string', 'number', 'boolean', 'any', 'message'] as const;

function parseType(given: unknown, path: Path, fail: Fail): VariableType {
  if (isRecord(given)) return { kind: 'object', fields: parseFields(given, path, fail) };
  if (Array.isArray(given) && given.length === 1)
    return { kind: 'list', item: parseType(given[0], [...path, 0], fail) };
  if (typeof given !== 'string') return fail(path, `Expected a type: ${SIMPLE.join(', ')}, "T[]", a map or [a map].`);
  if (given.endsWith('?')) return { ...parseType(given.slice(0, -1), path, fail), optional: true };
  if (given.endsWith('[]')) return { kind: 'list', item: parseType(given.slice(0, -2), path, fail) };
  return { kind: SIMPLE.find((kind) => kind === given) ?? fail(path, unknown('type', given, SIMPLE)) };
}

/** A `?` may also follow the name, which is how an object or a list of objects is made optional. */
export function parseFields(given: unknown, path: Path, fail: Fail): Fields {
  if (!isRecord(given)) return fail(path, 'Expected a map of names to types, such as { id: number }.');
  return new Map(
    Object.entries(given).map(([key, value]) => {
      const type = parseType(value, [...path, key], fail);
      return key.endsWith('?') ? [key.slice(0, -1), { ...type, optional: true }] : [key, type];
    }),
  );
}

export function printType(type: VariableType): string {
  const mark = type.optional ? '?' : '';
  if (type.kind === 'list') return `${printType(type.item)}[]${mark}`;
  return (type.kind === 'object' ? `{ ${printFields(type.fields)} }` : type.kind) + mark;
}

export const printFields = (fields: Fields): string =>
  [...fields].map(([name, type]) => `${name}: ${printType(type)}`).join(', ');
