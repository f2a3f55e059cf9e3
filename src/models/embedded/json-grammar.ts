import type { Llama } from 'node-llama-cpp';
import { ErrandError, errorText } from '../../core/errors.ts';

/** llama.cpp spells a bounded repeat out as rules, and refuses long ones. */
const MAX_REPEAT = 500;
const ANY_VALUE = {
  oneOf: [
    { type: ['string', 'number', 'boolean', 'null'] },
    { type: 'array' },
    { type: 'object', additionalProperties: true },
  ],
};

type Schema = Record<string, unknown>;

const isSchema = (value: unknown): value is Schema => typeof value === 'object' && value !== null;

/** Rewrites JSON Schema into the part of it that node-llama-cpp reads. */
function simplify(schema: unknown): Schema {
  if (!isSchema(schema)) return ANY_VALUE;
  const { anyOf, oneOf = anyOf, type, ...rest } = schema;
  if (Array.isArray(type)) return { oneOf: type.map((one) => simplify({ ...rest, type: one })) };
  const result: Schema = { ...rest, type };
  for (const key of ['properties', '$defs']) {
    const named = rest[key];
    if (isSchema(named)) result[key] = Object.fromEntries(Object.entries(named).map(([k, v]) => [k, simplify(v)]));
  }
  for (const key of ['items', 'additionalProperties']) if (isSchema(rest[key])) result[key] = simplify(rest[key]);
  for (const key of ['maxLength', 'maxItems']) if (Number(rest[key]) > MAX_REPEAT) delete result[key];
  if (!['date', 'time', 'date-time'].includes(String(rest.format))) delete result.format;
  if (Array.isArray(rest.prefixItems)) result.prefixItems = rest.prefixItems.map(simplify);
  if (Array.isArray(oneOf)) result.oneOf = oneOf.map(simplify);
  if (type === 'object' && !rest.properties) result.additionalProperties ??= true;
  return type || oneOf || ['const', 'enum', '$ref'].some((key) => key in rest) ? result : ANY_VALUE;
}

export async function jsonGrammar(llama: Llama, schema: Schema): Promise<string> {
  try {
    return (await llama.createGrammarForJsonSchema(simplify(schema) as { type: 'object' })).grammar;
  } catch (error) {
    throw new ErrandError(
      'input',
      `The embedded model cannot follow this JSON Schema: ${errorText(error)}. Simplify it.`,
    );
  }
}

export function isWholeJson(text: string): boolean {
  try {
    JSON.parse(text);
    return !/\d$/.test(text);
  } catch {
    return false;
  }
}
