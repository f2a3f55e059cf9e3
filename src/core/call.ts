import { Numeral } from './numeral.ts';
import { quote } from './print-screen.ts';

/** What else `control(…)` may say of a control. */
export interface Narrowing {
  /** Its place among those that fit, from 1 and from the top of the page. */
  nth?: number | undefined;
  /** In place of a name: a pattern in which `{}` stands for any text. */
  like?: string | undefined;
  /** A CSS selector. With it, an empty role or name fits any. */
  css?: string | undefined;
}

/** `control(role, name, near?)`: a control by what it is. `near` is a text or an id close to it. */
export class ControlReference {
  readonly role: string;
  readonly name: string;
  readonly near: string | number | undefined;
  readonly nth: number | undefined;
  readonly like: string | undefined;
  readonly css: string | undefined;

  constructor(role: string, name: string, near?: string | number, { nth, like, css }: Narrowing = {}) {
    this.role = role;
    this.name = name;
    this.near = near;
    this.nth = nth;
    this.like = like;
    this.css = css;
  }
}

export const CONTROL_PARAMETERS = ['role', 'name', 'near', 'nth', 'like', 'css'];

/** The reference that the arguments of `control` make. Undefined if they do not fit. */
export function controlReference(args: unknown[], keywords: Record<string, unknown>): ControlReference | undefined {
  const byKeyword = CONTROL_PARAMETERS.slice(args.length);
  if (args.length > 3 || Object.keys(keywords).some((keyword) => !byKeyword.includes(keyword))) return undefined;
  const [role, name, beside, nth, like, css] = CONTROL_PARAMETERS.map(
    (key, at) => args[at] ?? keywords[key] ?? undefined,
  );
  // No id is written as a numeral is, so that is a text.
  const near = beside instanceof Numeral ? beside.text : beside;
  const isText = (value: unknown) => value === undefined || typeof value === 'string';
  if (!isText(role) || !isText(name) || !isText(like) || !isText(css)) return undefined;
  if (!isText(near) && typeof near !== 'number') return undefined;
  if (nth !== undefined && !(typeof nth === 'number' && Number.isInteger(nth) && nth > 0)) return undefined;
  // A row's box has no name worth giving. Of buttons, the nearest might be any.
  if (/^(checkbox|radio|switch)$/.test(role ?? '') && near !== undefined && (name ?? like ?? css) === undefined)
    return new ControlReference(role ?? '', '', near, { nth, like: '{}' });
  const isNamed = css !== undefined || (role !== undefined && (name ?? like) !== undefined);
  if (!isNamed || (name && like !== undefined)) return undefined;
  return new ControlReference(role ?? '', name ?? '', near, { nth, like, css });
}

/** `at(description)`: a place by how it looks, for the grounding role to find in a picture. */
export class PointReference {
  readonly description: string;

  constructor(description: string) {
    this.description = description;
  }
}

type Reference = ControlReference | PointReference;

export type Literal = string | number | Numeral | boolean | null | Reference | Literal[] | { [key: string]: Literal };

export interface Call {
  name: string;
  args: Literal[];
  keywords: Record<string, Literal>;
}

export function printLiteral(value: Literal): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'number' || value instanceof Numeral) return String(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (value === null) return 'None';
  if (Array.isArray(value)) return `[${value.map(printLiteral).join(', ')}]`;
  if (value instanceof PointReference) return `at(${quote(value.description)})`;
  if (value instanceof ControlReference) {
    const { role, name, near, nth, like, css } = value;
    const hasName = name !== '' || (like ?? css) === undefined;
    const args = hasName
      ? [role, name, ...(near === undefined ? [] : [near])]
      : role || css === undefined
        ? [role]
        : [];
    const named = Object.entries({ like, css, near: hasName ? undefined : near, nth });
    const keywords = Object.fromEntries(named.flatMap(([key, item]) => (item === undefined ? [] : [[key, item]])));
    return printCall({ name: 'control', args, keywords });
  }
  const entries = Object.entries(value).map(([key, item]) => `${quote(key)}: ${printLiteral(item)}`);
  return `{${entries.join(', ')}}`;
}

export function printCall({ name, args, keywords }: Call): string {
  const named = Object.entries(keywords).map(([key, value]) => `${key}=${printLiteral(value)}`);
  return `${name}(${[...args.map(printLiteral), ...named].join(', ')})`;
}
