import type { Tool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { fieldsOf } from '../../agent/schema-variants.ts';
import { dataArgument, type JsonSchema } from '../../core/action.ts';
import { type Literal, printLiteral } from '../../core/call.ts';
import { isRecord } from '../../util/is-record.ts';
import { shorten } from '../../util/text.ts';
import { formsOf, othersOf, requiredOf } from './schema-forms.ts';

const MAX_TYPE_DEPTH = 3;
const MAX_FORMS_TOLD = 12;
const PYTHON_TYPES: Record<string, string> = {
  string: 'str',
  integer: 'int',
  number: 'float',
  boolean: 'bool',
  null: 'None',
};
const PYTHON_WORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

interface ToolParameter {
  /** Its name in a call, and its name to the server. */
  name: string;
  key: string;
  type: string;
  description: string;
  schema: z.ZodType;
}

/** A name that calls and Python can both spell, and that is not yet in `taken`, to which it is added. */
export function identifierFor(given: string, taken: Set<string>): string {
  const plain = given
    .replace(/\W/g, '_')
    .replace(/^(?=\d|$)/, '_')
    .replace(/^_{2,}/, '_');
  let name = PYTHON_WORDS.has(plain) ? `${plain}_` : plain;
  for (let number = 2; taken.has(name); number++) name = `${plain}_${number}`;
  taken.add(name);
  return name;
}

/** A schema as briefly as Python would write its type. */
function typeOf(schema: unknown, root: JsonSchema, depth = 0): string {
  const inner = (part: unknown) => (depth < MAX_TYPE_DEPTH ? typeOf(part, root, depth + 1) : '…');
  const print = (variant: JsonSchema): string => {
    const values = 'const' in variant ? [variant.const] : variant.enum;
    if (Array.isArray(values)) return values.map((value: Literal) => printLiteral(value)).join('|');
    if (variant.type === 'array') return `[${inner(variant.items)}]`;
    const fields = fieldsOf(variant).map(
      ([name, field]) => `${printLiteral(name)}${requiredOf(variant).includes(name) ? '' : '?'}: ${inner(field)}`,
    );
    const others = othersOf(variant);
    if (others && (fields.length > 0 || inner(others) !== 'any')) fields.push(`str: ${inner(others)}`);
    if (fields.length > 0) return `{${fields.join(', ')}}`;
    return variant.type === 'object' ? 'dict' : (PYTHON_TYPES[String(variant.type)] ?? 'any');
  };
  return shorten([...new Set(formsOf(schema, root).map(print))].join('|'), 400);
}

interface ToolParameters {
  /** Those of all its forms, the ones that every form requires first. */
  parameters: ToolParameter[];
  /** If it can be called in several ways: the parameters that each requires beyond those. */
  forms: string[][];
  /** A dict for arguments of any other name, if it says that it takes such. */
  rest: ToolParameter | undefined;
  /** Other names may also be given as keywords. */
  isOpen: boolean;
}

/** The server checks the arguments' values, as only it knows its rules. */
export function parametersOfTool({ inputSchema }: Tool): ToolParameters {
  const root: JsonSchema = inputSchema;
  const all = formsOf(root, root);
  const isRequired = (key: string) => all.every((form) => requiredOf(form).includes(key));
  const taken = new Set<string>();
  const parameterOf = (key: string, schemas: unknown[], isNeeded: boolean): ToolParameter => {
    const distinct = [...new Map(schemas.filter(isRecord).map((one) => [JSON.stringify(one), one])).values()];
    const field = distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? {});
    const type = typeOf(field, root);
    const schema =
      type === 'str' ? z.string() : dataArgument({ ...field, $defs: root.$defs, definitions: root.definitions });
    const description = distinct.map((one) => one.description).find((text) => typeof text === 'string') ?? '';
    return { name: identifierFor(key, taken), key, type, description, schema: isNeeded ? schema : schema.optional() };
  };
  const fields = all.flatMap(fieldsOf);
  const keys = new Set([...fields.map(([key]) => key), ...all.flatMap(requiredOf).map(String)]);
  const parameters = [...keys]
    .sort((a, b) => Number(isRequired(b)) - Number(isRequired(a)))
    .map((key) =>
      parameterOf(
        key,
        fields.flatMap(([name, schema]) => (name === key ? [schema] : [])),
        isRequired(key),
      ),
    );

  const needs = all.map((form) =>
    parameters.flatMap(({ name, key }) => {
      if (!requiredOf(form).includes(key)) return [];
      const tag = fieldsOf(form).find(([field]) => field === key)?.[1];
      if (isRecord(tag) && 'const' in tag) return `${name}=${printLiteral(tag.const as Literal)}`;
      return isRequired(key) ? [] : name;
    }),
  );
  const forms = [...new Map(needs.map((names) => [String(names), names])).values()];
  const others = all.map(othersOf).find(Boolean);
  return {
    parameters,
    forms: forms.length > 1 && forms.every(({ length }) => length > 0) ? forms.slice(0, MAX_FORMS_TOLD) : [],
    rest: others ? parameterOf('more', [{ type: 'object', additionalProperties: others }], false) : undefined,
    isOpen: Boolean(others) || (keys.size === 0 && !root.properties && root.additionalProperties !== false),
  };
}
