import { Numeral } from './numeral.ts';
import { quote } from './print-screen.ts';

/** `control(role, name, near?)`: a control by what it is. `near` is a text or an id close to it. */
export class ControlReference {
  readonly role: string;
  readonly name: string;
  readonly near: string | number | undefined;

  constructor(role: string, name: string, near?: string | number) {
    this.role = role;
    this.name = name;
    this.near = near;
  }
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
    const { role, name, near } = value;
    return printCall({ name: 'control', args: near === undefined ? [role, name] : [role, name, near], keywords: {} });
  }
  const entries = Object.entries(value).map(([key, item]) => `${quote(key)}: ${printLiteral(item)}`);
  return `{${entries.join(', ')}}`;
}

export function printCall({ name, args, keywords }: Call): string {
  const named = Object.entries(keywords).map(([key, value]) => `${key}=${printLiteral(value)}`);
  return `${name}(${[...args.map(printLiteral), ...named].join(', ')})`;
}
