import type { InputOf } from '../../shared/api.ts';

type Asked = InputOf<'POST /settings'>;
type Schema = Record<string, unknown>;

export const FIELD_TYPES = {
  text: { type: 'string' },
  number: { type: 'number' },
  'yes or no': { type: 'boolean' },
  date: { type: 'string', format: 'date' },
  'list of texts': { type: 'array', items: { type: 'string' } },
};

export interface ResultField {
  name: string;
  type: keyof typeof FIELD_TYPES;
}

/** What a run is to give. `written` is a schema from a file, which says more than `fields` can. */
export interface ResultShape {
  kind: 'words' | 'rows' | 'fields';
  fields: ResultField[];
  written?: Pick<Asked, 'schema' | 'rowSchema' | 'collect'>;
}

const same = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

/** A cell may be empty, but an answer that lacks a field is not the answer. */
function schemaOf({ kind, fields }: ResultShape): Schema {
  const properties = Object.fromEntries(fields.map(({ name, type }) => [name, FIELD_TYPES[type]]));
  return { type: 'object', properties, ...(kind === 'fields' && { required: fields.map(({ name }) => name) }) };
}

export function shapeOf({ schema, rowSchema, collect }: Asked): ResultShape {
  const isRows = collect ?? Boolean(rowSchema);
  const kind = isRows ? 'rows' : schema ? 'fields' : 'words';
  const given = isRows ? rowSchema : schema;
  const types = Object.keys(FIELD_TYPES) as ResultField['type'][];
  const fields = Object.entries(given?.properties ?? {}).map(([name, property]) => ({
    name,
    type: types.find((type) => same(FIELD_TYPES[type], property)) ?? 'text',
  }));
  const isPlain = !(isRows && schema) && (!given || same(given, schemaOf({ kind, fields })));
  return { kind, fields, ...(!isPlain && { written: { schema, rowSchema, collect } }) };
}

/** Throws if the fields cannot be asked for. */
export function settingsFor({ kind, fields: all, written }: ResultShape): Asked {
  if (written) return written;
  if (kind === 'words') return { collect: false };
  const fields = all.map((field) => ({ ...field, name: field.name.trim() })).filter(({ name }) => name);
  const twice = fields.find(({ name }, at) => fields.findIndex((field) => field.name === name) !== at);
  if (twice) throw new Error(`Two ${kind === 'rows' ? 'columns' : 'fields'} are named “${twice.name}”. Rename one.`);
  if (kind === 'rows') return { collect: true, rowSchema: fields.length > 0 ? schemaOf({ kind, fields }) : undefined };
  if (fields.length === 0) throw new Error('Name at least one field, or ask for an answer in words.');
  return { collect: false, schema: schemaOf({ kind, fields }) };
}
