import { z } from 'zod';
import type { JsonSchema } from '../../core/action.ts';
import { ErrandError, errorText } from '../../core/errors.ts';
import { Numeral, parseJson } from '../../core/numeral.ts';
import { readText } from '../../util/files.ts';
import { isRecord } from '../../util/is-record.ts';
import { strictJson } from '../../util/loose-json.ts';

const MAX_BYTES = 100_000;
const SHAPING_KEYS = ['type', 'properties', 'items', '$ref', 'anyOf', 'oneOf', 'allOf', 'enum', 'const'];
const BOUND = /^(m(in|ax)(imum|Length|Items|Properties)|exclusiveM(in|ax)imum|multipleOf)$/;
const EXAMPLE = '{"type": "object", "properties": {"price": {"type": "number"}}}';

/** One schema in two forms: the one that checks, and the one that prompts and grammars are made from. */
export interface DataSchema {
  type: z.ZodType;
  json: JsonSchema;
}

/** People leave out what is plain to them: a schema with `properties` means an object. */
function withTypes(key: string, value: unknown): unknown {
  if (!isRecord(value) || 'type' in value) return value;
  const holdsSchemas = isRecord(value.properties) && Object.values(value.properties).every(isRecord);
  return holdsSchemas && key !== 'properties' ? { type: 'object', ...value } : value;
}

/** A rounded value would become the answer, and a bound in quotes would be passed over. */
function refuseBadNumbers(value: unknown, isValue = false): void {
  if (value instanceof Numeral) {
    if (!isValue || value.quantity !== undefined) return;
    throw new Error(`${value} has more digits than a number can hold, so make it a string`);
  }
  for (const [key, item] of value && typeof value === 'object' ? Object.entries(value) : []) {
    if (BOUND.test(key) && typeof item === 'string' && isRecord(value) && 'type' in value) {
      throw new Error(`its "${key}" must be a number, with no quotes`);
    }
    refuseBadNumbers(item, ['const', 'enum', 'default'].includes(key) || (isValue && Array.isArray(value)));
  }
}

function fromJson(text: string): DataSchema {
  refuseBadNumbers(parseJson(text));
  const given: unknown = JSON.parse(text, withTypes);
  if (!isRecord(given) || !SHAPING_KEYS.some((key) => key in given)) throw new Error('it names no type');
  const type = z.fromJSONSchema(given, { defaultTarget: 'definitions' in given ? 'draft-7' : 'draft-2020-12' });
  const { $schema: _dialect, ...json } = given;
  return { type, json };
}

/** Reads a schema given as a zod schema, a JSON Schema or the path of one. `option` names it in errors. */
export function loadSchema(source: string | object, option: string): DataSchema {
  try {
    if (!(source instanceof z.ZodType)) {
      return fromJson(typeof source === 'string' ? strictJson(readText(source, MAX_BYTES)) : JSON.stringify(source));
    }
    const { $schema: _dialect, ...json } = z.toJSONSchema(source, { io: 'input', unrepresentable: 'any' });
    return { type: source, json };
  } catch (error) {
    if (error instanceof ErrandError) throw error;
    const name = typeof source === 'string' ? source : `The option "${option}"`;
    throw new ErrandError(
      'input',
      `${name} is not a usable JSON Schema: ${errorText(error)}. Write one like ${EXAMPLE}.`,
    );
  }
}
