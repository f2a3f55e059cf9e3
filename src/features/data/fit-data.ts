import { fieldsOf, variantsOf } from '../../agent/schema-variants.ts';
import type { JsonSchema } from '../../core/action.ts';
import { ControlReference, printLiteral } from '../../core/call.ts';
import { isRecord } from '../../core/is-record.ts';
import type { DataSchema } from './load-schema.ts';

const FAULTS_TOLD = 8;
/** A lone comma is left alone: "1,250" is two different numbers in two languages. */
const NUMBER = /^[-+]?(\d+(\.\d+)?|\d{1,3}(,\d{3})+\.\d+|\d{1,3}(,\d{3}){2,})$/;
const CURRENCY = /^\p{Sc}\s*|\s*\p{Sc}$/u;

interface Fit {
  /** The value after repairs. */
  value: unknown;
  /** The paths of the fields that have no value. */
  missing: string[];
  /** What is wrong with the values that were given. */
  faults: { path: string; problem: string }[];
  /** Absent if there are faults, or a field that the schema insists on is missing. */
  parsed?: { data: unknown };
}

const typeOf = (value: unknown): string => (Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value);

const takes = ({ type }: JsonSchema, value: unknown): boolean =>
  type === undefined || type === typeOf(value) || (type === 'integer' && typeof value === 'number');

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The same value as another type, where there is only one way to read it. */
function convert(value: unknown, { type }: JsonSchema): unknown {
  if (typeof value !== 'string') return type === 'string' && typeof value === 'number' ? String(value) : undefined;
  if (type !== 'number' && type !== 'integer') return parseJson(type === 'boolean' ? value.toLowerCase() : value);
  const digits = value.trim().replace(CURRENCY, '');
  return NUMBER.test(digits) ? Number(digits.replaceAll(',', '')) : undefined;
}

function repair(given: unknown, schema: unknown, root: JsonSchema, path: string[], missing: Set<string>): unknown {
  const variants = variantsOf(schema, root);
  let value = given instanceof ControlReference ? printLiteral(given) : given;
  if (!variants.some((one) => takes(one, value))) {
    const readings = variants.flatMap((one) => [convert(value, one)].filter((reading) => takes(one, reading)));
    value = readings[0] ?? value;
  }
  const fitting = variants.filter((one) => takes(one, value));
  const [variant] = fitting;
  if (!variant || fitting.length > 1) return value;
  if (Array.isArray(value))
    return value.map((item, at) => repair(item, variant.items, root, [...path, `${at}`], missing));
  if (!isRecord(value)) return value;
  const fields = new Map(Object.entries(value));
  for (const [name, field] of fieldsOf(variant)) {
    const required = Array.isArray(variant.required) && variant.required.includes(name);
    const here = [...path, name];
    // Only None says that a required field was looked for. One that is left out is a fault.
    if (required && !fields.has(name)) continue;
    if (fields.get(name) != null) fields.set(name, repair(fields.get(name), field, root, here, missing));
    else {
      missing.add(here.join('.'));
      if (!required && !variantsOf(field, root).some(({ type }) => type === 'null')) fields.delete(name);
    }
  }
  return Object.fromEntries(fields);
}

/** Checks a model's value against a schema, mending what can be mended without a guess. */
export async function fitData(given: unknown, { type, json }: DataSchema): Promise<Fit> {
  const absent = new Set<string>();
  const value = repair(given, json, json, [], absent);
  const missing = [...absent];
  const checked = await type.safeParseAsync(value);
  if (checked.success) return { value, missing, faults: [], parsed: { data: checked.data } };
  const faults = checked.error.issues
    .map(({ path, message: problem, code }) => ({ path: path.join('.'), problem, code }))
    // A union reports at its own path whatever is wrong inside it.
    .filter(
      ({ path, code }) =>
        !absent.has(path) && !(code === 'invalid_union' && missing.some((at) => at.startsWith(`${path}.`))),
    )
    .slice(0, FAULTS_TOLD)
    .map(({ path, problem }) => ({ path, problem }));
  return { value, missing, faults };
}
