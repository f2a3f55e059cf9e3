import { fieldsOf } from '../../agent/schema-variants.ts';
import type { JsonSchema } from '../../core/action.ts';
import { Numeral } from '../../core/numeral.ts';
import { isRecord } from '../../util/is-record.ts';
import { formsOf, othersOf } from './schema-forms.ts';

/** A tool's arguments with each numeral as the type that it asks for. One that no number can hold goes as text. */
export function typedNumerals(value: unknown, schema: unknown, root: JsonSchema): unknown {
  const variants = formsOf(schema, root);
  if (value instanceof Numeral) {
    const takes = (...types: unknown[]) => variants.some(({ type }) => types.includes(type));
    if (!takes('number', 'integer', undefined)) return value.text;
    return takes('string', undefined) ? value.toJSON() : (value.quantity ?? value.text);
  }
  if (Array.isArray(value)) {
    return value.map((item) => typedNumerals(item, variants.find(({ items }) => items)?.items, root));
  }
  if (!isRecord(value)) return value;
  const fields = new Map(variants.flatMap(fieldsOf));
  const others = variants.map(othersOf).find(Boolean);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, typedNumerals(item, fields.get(key) ?? others, root)]),
  );
}
