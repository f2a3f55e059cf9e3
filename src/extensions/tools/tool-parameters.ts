import type { Tool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { fieldsOf, variantsOf } from '../../agent/schema-variants.ts';
import { dataArgument, type JsonSchema } from '../../core/action.ts';
import { type Literal, printLiteral } from '../../core/call.ts';
import { isRecord } from '../../util/is-record.ts';
import { shorten } from '../../util/text.ts';

const MAX_TYPE_DEPTH = 3;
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

const requiredOf = ({ required }: JsonSchema): unknown[] => (Array.isArray(required) ? required : []);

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
    if (fields.length > 0) return `{${fields.join(', ')}}`;
    return variant.type === 'object' ? 'dict' : (PYTHON_TYPES[String(variant.type)] ?? 'any');
  };
  return shorten([...new Set(variantsOf(schema, root).map(print))].join('|'), 400);
}

/** A tool's parameters, the required ones first. The server checks their values, as only it knows its rules. */
export function parametersOfTool({ inputSchema }: Tool): ToolParameter[] {
  const root: JsonSchema = inputSchema;
  const [whole = root] = variantsOf(root, root);
  const isRequired = (key: string) => requiredOf(whole).includes(key);
  const taken = new Set<string>();
  return fieldsOf(whole)
    .sort(([a], [b]) => Number(isRequired(b)) - Number(isRequired(a)))
    .map(([key, given]) => {
      const field = isRecord(given) ? given : {};
      const type = typeOf(field, root);
      const schema =
        type === 'str' ? z.string() : dataArgument({ ...field, $defs: root.$defs, definitions: root.definitions });
      const description = typeof field.description === 'string' ? field.description : '';
      return {
        name: identifierFor(key, taken),
        key,
        type,
        description,
        schema: isRequired(key) ? schema : schema.optional(),
      };
    });
}
