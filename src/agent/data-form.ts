import type { JsonSchema } from '../core/action.ts';
import { type Literal, printLiteral } from '../core/call.ts';
import type { ReplyForm } from '../core/model.ts';
import { isRecord } from '../util/is-record.ts';
import { fieldsOf, variantsOf } from './schema-variants.ts';

export const MAX_STRING = 400;
export const MAX_ITEMS = 50;
/** Bounds a schema that refers to itself. */
const MAX_DEPTH = 7;
const NONE = [printLiteral(null)];

const oneOf = (forms: ReplyForm[]): ReplyForm => (forms.length === 1 ? forms.flat() : [{ slot: 'choice', forms }]);

export const textForm = (maxLength = MAX_STRING): ReplyForm => ['"', { slot: 'string', minLength: 1, maxLength }, '"'];

const listOf = (item: ReplyForm, min: number, max: number): ReplyForm => [
  { slot: 'repeat', form: item, separator: ', ', min, max: Math.max(min, Math.min(max, MAX_ITEMS)) },
];

function scalarForms(schema: JsonSchema): ReplyForm[] {
  const { type, minimum = schema.exclusiveMinimum ?? -1, maxLength = MAX_STRING } = schema;
  if (type === 'string') return [textForm(Math.min(Number(maxLength), MAX_STRING))];
  if (type === 'boolean') return [[printLiteral(true)], [printLiteral(false)]];
  if (type === 'null') return [NONE];
  if (type === undefined) return ['string', 'number', 'boolean'].flatMap((one) => scalarForms({ type: one }));
  const digits: ReplyForm = [{ slot: 'number', whole: type === 'integer' }];
  return Number(minimum) < 0 ? [digits, ['-', ...digits]] : [digits];
}

/** Whether a text or a list in a value ends just where the grammar would have made it end, and its schema not. */
export function reachesBound(value: unknown, schema: unknown, root: JsonSchema): boolean {
  const variants = variantsOf(schema, root);
  const isOpen = (bound: string, most: number) => variants.some((one) => !(Number(one[bound]) <= most));
  if (typeof value === 'string') return [...value].length === MAX_STRING && isOpen('maxLength', MAX_STRING);
  if (Array.isArray(value)) {
    if (value.length === MAX_ITEMS && isOpen('maxItems', MAX_ITEMS)) return true;
    return value.some((item) => reachesBound(item, variants.find(({ items }) => items)?.items, root));
  }
  const fields = new Map(variants.flatMap(fieldsOf));
  return isRecord(value) && Object.entries(value).some(([name, item]) => reachesBound(item, fields.get(name), root));
}

/** The Python literals that fit a JSON Schema. With `orMissing`, any field may be None, for "not found". */
export function dataForm(root: JsonSchema, orMissing: boolean): ReplyForm {
  const formsOf = (schema: unknown, depth: number): ReplyForm[] =>
    depth > MAX_DEPTH ? [NONE] : variantsOf(schema, root).flatMap((variant) => variantForms(variant, depth));

  function variantForms(schema: JsonSchema, depth: number): ReplyForm[] {
    const inner = (part: unknown, more: ReplyForm[] = []) => oneOf([...formsOf(part, depth + 1), ...more]);
    const values = 'const' in schema ? [schema.const] : schema.enum;
    if (Array.isArray(values)) return values.map((value: Literal) => [printLiteral(value)]);
    if (schema.type === 'array') {
      const { prefixItems, items, minItems = 0, maxItems = MAX_ITEMS } = schema;
      const content = Array.isArray(prefixItems)
        ? prefixItems.flatMap((item, index) => [index ? ', ' : '', ...inner(item)])
        : listOf(inner(items), Number(minItems), Number(maxItems));
      return [['[', ...content, ']']];
    }
    if (schema.type !== 'object') return scalarForms(schema);
    const fields = fieldsOf(schema).flatMap(([name, field], index) => [
      `${index ? ', ' : ''}${printLiteral(name)}: `,
      ...inner(field, orMissing ? [NONE] : []),
    ]);
    if (fields.length > 0) return [['{', ...fields, '}']];
    const value = inner(isRecord(schema.additionalProperties) ? schema.additionalProperties : {});
    return [['{', ...listOf([...textForm(), ': ', ...value], 1, MAX_ITEMS), '}']];
  }

  return oneOf(formsOf(root, 0));
}
