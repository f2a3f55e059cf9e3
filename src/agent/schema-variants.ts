import type { JsonSchema } from '../core/action.ts';
import { isRecord } from '../util/is-record.ts';

const MAX_HOPS = 16;

function follow(reference: string, root: JsonSchema): unknown {
  const keys = reference.split('/').slice(1);
  return keys.reduce<unknown>(
    (at, key) => (isRecord(at) ? at[key.replaceAll('~1', '/').replaceAll('~0', '~')] : undefined),
    root,
  );
}

/** A schema's alternatives, with references followed and each of one type at most. `{}` stands for any value. */
export function variantsOf(schema: unknown, root: JsonSchema, hops = 0): JsonSchema[] {
  if (!isRecord(schema) || hops > MAX_HOPS) return [{}];
  const again = (inner: unknown) => variantsOf(inner, root, hops + 1);
  const { $ref, type, anyOf, oneOf = anyOf, allOf } = schema;
  if (typeof $ref === 'string') return again(follow($ref, root));
  if (Array.isArray(type)) return type.flatMap((one) => again({ ...schema, type: one }));
  if (Array.isArray(oneOf) && !schema.properties) return oneOf.flatMap(again);
  if (!Array.isArray(allOf)) return [schema];
  const parts = [...allOf.flatMap((part) => again(part).slice(0, 1)), schema];
  const properties = Object.assign({}, ...parts.map((part) => part.properties));
  return [Object.assign({}, ...parts, { properties, required: parts.flatMap((part) => part.required ?? []) })];
}

export const fieldsOf = ({ properties }: JsonSchema): [name: string, schema: unknown][] =>
  isRecord(properties) ? Object.entries(properties) : [];
