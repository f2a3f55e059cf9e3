import { variantsOf } from '../../agent/schema-variants.ts';
import type { JsonSchema } from '../../core/action.ts';
import { isRecord } from '../../util/is-record.ts';

const MAX_FORMS = 64;
const MAX_DEPTH = 8;

export const requiredOf = ({ required }: JsonSchema): unknown[] => (Array.isArray(required) ? required : []);

/** The schema of an object's fields beyond those that it names, if it says that there may be any. */
export function othersOf({ additionalProperties, patternProperties, unevaluatedProperties }: JsonSchema): unknown {
  const patterned = isRecord(patternProperties) ? Object.values(patternProperties) : [];
  return additionalProperties || unevaluatedProperties || (patterned.length > 0 ? { anyOf: patterned } : undefined);
}

const joined = (one: JsonSchema, other: JsonSchema): JsonSchema => {
  const [own, others] = [one.properties, other.properties].map((fields) => (isRecord(fields) ? fields : {}));
  const fields = Object.keys({ ...own, ...others }).map((name) => [
    name,
    Object.assign({}, own?.[name], others?.[name]),
  ]);
  return {
    ...one,
    ...other,
    properties: Object.fromEntries(fields),
    required: [...requiredOf(one), ...requiredOf(other)],
  };
};

/** As `variantsOf`, and an object that has alternatives beside its own fields gives one whole object for each. */
export function formsOf(schema: unknown, root: JsonSchema, depth = 0): JsonSchema[] {
  if (!isRecord(schema) || depth > MAX_DEPTH) return [{}];
  const again = (inner: unknown) => formsOf(inner, root, depth + 1);
  const { allOf, oneOf, anyOf, if: _condition, then: met, else: unmet, ...own } = schema;
  const choices: unknown[][] = [
    ...(Array.isArray(allOf) ? allOf.map((part) => [part]) : []),
    ...[oneOf, anyOf].filter(Array.isArray),
    ...(met || unmet ? [[met ?? {}, unmet ?? {}]] : []),
  ];
  const bases: JsonSchema[] = variantsOf(own, root).flatMap((base) =>
    typeof own.$ref === 'string' ? again(base) : [base],
  );
  return choices.reduce<JsonSchema[]>((forms, choice) => {
    const options = choice.flatMap(again);
    return forms.flatMap((form) => options.map((option) => joined(form, option))).slice(0, MAX_FORMS);
  }, bases);
}
