import { type Numeral, readNumeral } from '../../core/numeral.ts';

export type Expression =
  | { kind: 'value'; value: string | number | Numeral | boolean | null }
  | { kind: 'name'; name: string }
  | { kind: 'format' | 'list'; parts: Expression[] }
  | { kind: 'dict'; fields: [string, Expression][] }
  | { kind: 'call'; name: string; args: Expression[]; keywords: [string, Expression][] };

export interface Statement {
  /** Where it starts, from 1. */
  line: number;
  /** The variable that gets its value. */
  target: string | undefined;
  expression: Expression;
}

const MAX_DEPTH = 32;
const CONSTANTS = new Map(Object.entries({ True: true, False: false, None: null }));
/** The pattern of a name in Python, for the flag `u`. */
export const IDENTIFIER = String.raw`[\p{XID_Start}_]\p{XID_Continue}*`;
const NAME = new RegExp(IDENTIFIER, 'uy');
const ASSIGNED = new RegExp(String.raw`${IDENTIFIER}(?=[ \t]*=(?!=))`, 'uy');
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?/y;
const STRING = /f?(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')/y;
const BLANK_LINES = /(?:[ \t]*(?:#.*)?\n)*/y;
const LINE_END = /[ \t]*(?:#.*)?\n/y;
const SPACE = /[ \t]*/y;
const SPACE_IN_BRACKETS = /(?:[ \t\n]|#.*)*/y;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', '\\': '\\', '"': '"', "'": "'" };
const FORMAT_PIECE = new RegExp(String.raw`\{\{|\}\}|\{(${IDENTIFIER})(?:\((${IDENTIFIER})\))?\}|[^{}]+|[{}]`, 'gu');

class NotPlain extends Error {}

function giveUp(): never {
  throw new NotPlain();
}

const unescaped = (body: string): Expression & { value: string } => ({
  kind: 'value',
  value: body.replace(/\\(?:u([\da-fA-F]{4})|(.?))/gs, (_, code: string | undefined, letter: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? giveUp()),
  ),
});

function formatPart([piece, name, argument]: RegExpMatchArray): Expression {
  if (name && argument) return { kind: 'call', name, args: [{ kind: 'name', name: argument }], keywords: [] };
  if (name) return { kind: 'name', name };
  return /^[{}]$/.test(piece) ? giveUp() : unescaped(piece.replace(/^([{}])\1$/, '$1'));
}

class PlainParser {
  private readonly source: string;
  private offset = 0;
  private depth = 0;

  constructor(source: string) {
    this.source = `${source}\n`;
  }

  statements(): Statement[] {
    const statements: Statement[] = [];
    for (let line = 1, counted = 0; this.match(BLANK_LINES) !== undefined && this.offset < this.source.length; ) {
      line += this.source.slice(counted, this.offset).split('\n').length - 1;
      counted = this.offset;
      if (this.match(SPACE)) giveUp();
      const target = this.assigned();
      statements.push({ line, target, expression: this.expression() });
      if (!this.match(LINE_END)) giveUp();
    }
    return statements;
  }

  private assigned(): string | undefined {
    const name = this.match(ASSIGNED);
    return name && !CONSTANTS.has(name) && this.take('=') ? name : name && giveUp();
  }

  private expression(): Expression {
    this.skip();
    const string = this.match(STRING);
    if (string?.startsWith('f')) {
      return { kind: 'format', parts: [...string.slice(2, -1).matchAll(FORMAT_PIECE)].map(formatPart) };
    }
    if (string) return unescaped(string.slice(1, -1));
    const number = this.match(NUMBER);
    if (number) return { kind: 'value', value: number === '-0' ? 0 : readNumeral(number) };
    if (this.take('[')) return { kind: 'list', parts: this.items(']', () => this.expression()) };
    if (this.take('{')) return { kind: 'dict', fields: this.items('}', () => this.field()) };
    const name = this.match(NAME) ?? giveUp();
    const constant = CONSTANTS.get(name);
    if (constant !== undefined) return { kind: 'value', value: constant };
    return this.take('(') ? this.call(name) : { kind: 'name', name };
  }

  private field(): [string, Expression] {
    const key = this.expression();
    return key.kind === 'value' && typeof key.value === 'string' && this.take(':')
      ? [key.value, this.expression()]
      : giveUp();
  }

  private call(name: string): Expression {
    const args: Expression[] = [];
    const keywords: [string, Expression][] = [];
    this.items(')', () => {
      const keyword = this.assigned();
      if (keyword ? keywords.some(([known]) => known === keyword) : keywords.length > 0) giveUp();
      if (keyword) keywords.push([keyword, this.expression()]);
      else args.push(this.expression());
    });
    return { kind: 'call', name, args, keywords };
  }

  private items<Item>(closer: string, read: () => Item): Item[] {
    if (++this.depth > MAX_DEPTH) giveUp();
    const items: Item[] = [];
    for (let more = true; !this.take(closer); more = this.take(',')) items.push(more ? read() : giveUp());
    this.depth--;
    return items;
  }

  private skip(): void {
    this.match(this.depth > 0 ? SPACE_IN_BRACKETS : SPACE);
  }

  private take(mark: string): boolean {
    this.skip();
    const found = this.source[this.offset] === mark;
    if (found) this.offset++;
    return found;
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    const found = pattern.exec(this.source)?.[0];
    this.offset += found?.length ?? 0;
    return found;
  }
}

/**
 * Reads the part of Python that exported scripts keep to: calls and assignments, with literals, names and simple
 * f-strings. Undefined for anything else, right or wrong, which is then left to Python.
 */
export function parsePlain(source: string): Statement[] | undefined {
  try {
    return new PlainParser(source).statements();
  } catch (error) {
    if (error instanceof NotPlain) return undefined;
    throw error;
  }
}
