import type { Source } from './fault.ts';
import type { Value } from './values.ts';

export interface Arguments {
  args: Expression[];
  keywords: [string, Expression][];
}

export interface MacroDefinition {
  name: string;
  parameters: { name: string; fallback: Expression | undefined }[];
  body: Statement[];
  /** Whether the body takes arguments beyond its parameters. */
  varargs: boolean;
  kwargs: boolean;
}

/** `at` is an offset in the file. A filter's or test's first argument is its subject. */
export type Expression = { at: number } & (
  | { kind: 'literal'; value: Value }
  | { kind: 'name'; name: string }
  | { kind: 'list' | 'tuple'; items: Expression[] }
  | { kind: 'dict'; pairs: [Expression, Expression][] }
  | { kind: 'attribute'; target: Expression; name: string }
  | { kind: 'item'; target: Expression; key: Expression }
  | { kind: 'slice'; target: Expression; bounds: (Expression | undefined)[] }
  | ({ kind: 'call'; target: Expression } & Arguments)
  | ({ kind: 'filter' | 'test'; name: string } & Arguments)
  | { kind: 'unary'; operator: string; operand: Expression }
  | { kind: 'binary'; operator: string; left: Expression; right: Expression }
  | { kind: 'compare'; first: Expression; rest: [string, Expression][] }
  | { kind: 'condition'; test: Expression; yes: Expression; no: Expression | undefined }
  | { kind: 'capture'; body: Statement[] }
  | ({ kind: 'macro' } & MacroDefinition)
);

/** What `for`, `set` and `with` assign to: a name, names to unpack, or an attribute of a namespace. */
export type Assignee = string | Assignee[] | { namespace: string; attribute: string };

export type Statement = { at: number } & (
  | { kind: 'text'; text: string }
  | { kind: 'print'; value: Expression }
  | { kind: 'if'; test: Expression; body: Statement[]; otherwise: Statement[] }
  | {
      kind: 'for';
      target: Assignee;
      items: Expression;
      test: Expression | undefined;
      recursive: boolean;
      body: Statement[];
      otherwise: Statement[];
    }
  | { kind: 'set'; target: Assignee; value: Expression }
  | { kind: 'with'; bindings: [Assignee, Expression][]; body: Statement[] }
  | { kind: 'block'; name: string; scoped: boolean; required: boolean; body: Statement[]; end: number }
  | { kind: 'extends'; file: Expression }
  | { kind: 'include'; file: Expression; optional: boolean; context: boolean }
  | { kind: 'import'; file: Expression; context: boolean; names: string | [name: string, alias: string][] }
);

export type StatementOf<Kind extends Statement['kind']> = Extract<Statement, { kind: Kind }>;

export interface Template extends Source {
  body: Statement[];
  blocks: Map<string, StatementOf<'block'>>;
}
