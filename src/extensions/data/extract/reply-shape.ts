import { fieldsOf, variantsOf } from '../../../agent/schema-variants.ts';
import type { JsonSchema } from '../../../core/action.ts';

/** Bounds a schema that refers to itself. */
const MAX_DEPTH = 7;
const NULL = { type: 'null' };

/**
 * The form of a reply for a schema. Any field may be null and any list empty, or a model that is held to the form
 * would have to invent what the page lacks. Bounds and patterns are left out for the same reason, and checked later.
 */
export function lenientShape(root: JsonSchema, schema: unknown = root, depth = 0): JsonSchema {
  const inner = (part: unknown) => lenientShape(root, part, depth + 1);
  const shapes = (depth > MAX_DEPTH ? [NULL] : variantsOf(schema, root)).map((variant: JsonSchema): JsonSchema => {
    const { type, description, items, additionalProperties } = variant;
    const values = 'const' in variant ? [variant.const] : variant.enum;
    const kept = { ...(type !== undefined && { type }), ...(description !== undefined && { description }) };
    if (values) return { ...kept, enum: values };
    if (type === 'array') return { ...kept, items: inner(items) };
    if (type !== 'object') return kept;
    const fields = fieldsOf(variant).map(([name, field]) => [name, orNull(inner(field))] as const);
    if (fields.length === 0) return { ...kept, additionalProperties: inner(additionalProperties) };
    const required = fields.map(([name]) => name);
    return { ...kept, properties: Object.fromEntries(fields), required, additionalProperties: false };
  });
  return shapes.length === 1 && shapes[0] ? shapes[0] : { anyOf: shapes };
}

export function orNull(shape: JsonSchema): JsonSchema {
  const options = Array.isArray(shape.anyOf) ? (shape.anyOf as JsonSchema[]) : [shape];
  const canBeEmpty = options.some(({ type }) => type === 'array' || type === 'null');
  return canBeEmpty ? shape : { anyOf: [...options, NULL] };
}
