import { fieldsOf, variantsOf } from '../../agent/schema-variants.ts';
import type { JsonSchema } from '../../core/action.ts';
import { ControlReference, printLiteral } from '../../core/call.ts';
import { Numeral, parseJson, withoutNumerals } from '../../core/numeral.ts';
import { isRecord } from '../../util/is-record.ts';
import type { DataSchema } from './load-schema.ts';
import { type DateOrder, datesOf } from './read-date.ts';
import { type DecimalMark, meaningsOf } from './read-number.ts';

const FAULTS_TOLD = 8;

/** What a table shows in a cell that has no value. */
const NO_VALUE = /^([-–—]+|n\/a)$/i;

/** A text that is no one number or date: it has two meanings, or one with more digits than a number holds. */
interface Doubt {
  date?: boolean;
  written: string;
  meanings: string[];
}

export interface Fault extends Partial<Doubt> {
  path: string;
  problem: string;
}

interface Fit {
  /** The value after repairs. */
  value: unknown;
  /** The paths of the fields that have no value. */
  missing: string[];
  /** What is wrong with the values that were given. */
  faults: Fault[];
  /** Absent if there are faults, or a field that the schema insists on is missing. */
  parsed?: { data: unknown };
}

/** How numbers and dates are written, as far as that is known. */
export interface Conventions {
  decimal?: DecimalMark | undefined;
  dates?: DateOrder | undefined;
}

export type ColumnConventions = ReadonlyMap<string, Conventions>;

const isDated = ({ format }: JsonSchema): boolean => format === 'date' || format === 'date-time';

const takesAnyText = (variant: JsonSchema): boolean => takes(variant, '') && !isDated(variant);

const typeOf = (value: unknown): string => (Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value);

const takes = ({ type }: JsonSchema, value: unknown): boolean =>
  type === undefined || type === typeOf(value) || (type === 'integer' && typeof value === 'number');

function jsonIn(text: string): unknown {
  try {
    const value = parseJson(text);
    return value instanceof Numeral ? undefined : value;
  } catch {
    return undefined;
  }
}

/** Brings a value to the types of a schema, where there is only one way to read it. */
class Repair {
  readonly missing = new Set<string>();
  readonly doubts = new Map<string, Doubt>();
  private readonly root: JsonSchema;
  /** Present for the cells of a table. */
  private readonly conventions: ColumnConventions | undefined;

  constructor(root: JsonSchema, conventions?: ColumnConventions) {
    this.root = root;
    this.conventions = conventions;
  }

  of(given: unknown, schema: unknown, path: string[]): unknown {
    const variants = variantsOf(schema, this.root);
    const value = this.retyped(given, variants, path.join('.'));
    const fitting = variants.filter((one) => takes(one, value));
    const [variant] = fitting;
    if (!variant || fitting.length > 1) return value;
    if (Array.isArray(value)) return value.map((item, at) => this.of(item, variant.items, [...path, `${at}`]));
    if (!isRecord(value)) return value;
    const fields = new Map(Object.entries(value));
    for (const [name, field] of fieldsOf(variant)) {
      const required = Array.isArray(variant.required) && variant.required.includes(name);
      const here = [...path, name];
      // Only None says that a required field was looked for. One that is left out is a fault.
      if (required && !fields.has(name)) continue;
      const isBlank = this.conventions && NO_VALUE.test(String(fields.get(name)));
      if (isBlank && !variantsOf(field, this.root).some(takesAnyText)) fields.set(name, null);
      if (fields.get(name) != null) fields.set(name, this.of(fields.get(name), field, here));
      else {
        this.missing.add(here.join('.'));
        if (!required && !variantsOf(field, this.root).some(({ type }) => type === 'null')) fields.delete(name);
      }
    }
    return Object.fromEntries(fields);
  }

  private retyped(given: unknown, variants: JsonSchema[], path: string): unknown {
    const fits = (value: unknown) => variants.some((one) => takes(one, value));
    if (given instanceof Numeral) {
      const value = [given.toJSON(), given.text, given.quantity].find((one) => one !== undefined && fits(one));
      if (value === undefined && fits(0)) this.doubts.set(path, { written: given.text, meanings: [given.text] });
      return value ?? given.text;
    }
    const value = given instanceof ControlReference ? printLiteral(given) : given;
    const dated = variants.some(takesAnyText) ? undefined : variants.find(isDated);
    if (dated && typeof value === 'string') return this.date(value, dated, path);
    if (fits(value)) return value;
    const readings = variants.flatMap((one) => [this.convert(value, one, path)].filter((read) => takes(one, read)));
    return readings[0] ?? value;
  }

  private date(written: string, { format }: JsonSchema, path: string): string {
    const withTime = format === 'date-time';
    if (withTime && /^[\d-]{10}T[\d:.]+Z$/.test(written)) return written;
    const meanings = datesOf(written, this.conventions?.get(path)?.dates, withTime);
    if (meanings.length > 1) this.doubts.set(path, { written, meanings, date: true });
    return meanings[0] ?? written;
  }

  private convert(value: unknown, { type }: JsonSchema, path: string): unknown {
    if (typeof value !== 'string') return type === 'string' && typeof value === 'number' ? String(value) : undefined;
    if (type === 'boolean' && /^(yes|no)$/i.test(value)) return /^y/i.test(value);
    if (type !== 'number' && type !== 'integer') return jsonIn(type === 'boolean' ? value.toLowerCase() : value);
    const meanings = meaningsOf(value, this.conventions?.get(path)?.decimal);
    const [only, other] = meanings;
    const number = only && !other ? new Numeral(only).quantity : undefined;
    if (only && number === undefined) this.doubts.set(path, { written: value, meanings });
    return number;
  }
}

/** Checks a model's value against a schema, mending what can be mended without a guess. */
export async function fitData(
  given: unknown,
  { type, json }: DataSchema,
  conventions?: ColumnConventions,
): Promise<Fit> {
  const repair = new Repair(json, conventions);
  const value = withoutNumerals(repair.of(given, json, []));
  const missing = [...repair.missing];
  const checked = await type.safeParseAsync(value);
  // A schema that coerces would settle a doubt by a guess.
  if (checked.success && repair.doubts.size === 0)
    return { value, missing, faults: [], parsed: { data: checked.data } };
  const others = (checked.error?.issues ?? [])
    .map(({ path, message: problem, code }) => ({ path: path.join('.'), problem, code }))
    // A union reports at its own path whatever is wrong inside it.
    .filter(
      ({ path, code }) =>
        !repair.missing.has(path) &&
        !repair.doubts.has(path) &&
        !(code === 'invalid_union' && missing.some((at) => at.startsWith(`${path}.`))),
    )
    .map(({ path, problem }) => ({ path, problem }));
  const doubts = [...repair.doubts].map(([path, doubt]) => ({
    path,
    problem: `Invalid input: expected ${doubt.date ? 'date' : 'number'}`,
    ...doubt,
  }));
  return { value, missing, faults: [...doubts, ...others].slice(0, FAULTS_TOLD) };
}
