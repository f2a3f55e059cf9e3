import { type Call, type ControlReference, controlReference, type Literal, PointReference } from './call.ts';
import { ActionError } from './errors.ts';
import { message } from './message.ts';
import { readNumeral } from './numeral.ts';

const MAX_DEPTH = 32;
const CONSTANTS = new Map<string, Literal>(
  Object.entries({ True: true, False: false, None: null, true: true, false: false, null: null }),
);
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', '\n': '' };
const ESCAPE = /\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|([\s\S]))/g;
const BLANK = /(?:\s|#[^\n]*)*/y;
const BETWEEN_CALLS = /(?:[\s;]|#[^\n]*|```\w*)*/y;
const NAME = /[A-Za-z_]\w*/y;
const KEYWORD = /[A-Za-z_]\w*(?=\s*=)/y;
const NUMBER = /[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?/y;
const QUOTES = /"""|'''|"|'/y;

/** What the parser wanted: a piece of punctuation, or a word that the prompt `errors/call-syntax` explains. */
type Expected = 'call' | 'value' | 'quote' | 'control' | 'at' | 'depth' | '(' | ')' | ']' | '}' | ':' | '=';

export class CallSyntaxError extends ActionError {
  readonly offset: number;
  readonly expected: Expected;

  constructor(source: string, offset: number, expected: Expected) {
    const lineStart = offset === 0 ? 0 : source.lastIndexOf('\n', offset - 1) + 1;
    const line = source.slice(Math.max(lineStart, offset - 80), offset + 40).split('\n')[0];
    super(message('errors/call-syntax', { line, expected }));
    this.offset = offset;
    this.expected = expected;
  }
}

function decodeEscapes(body: string): string {
  return body.replace(ESCAPE, (whole, u, x, wide, letter: string | undefined, at: number) => {
    if (letter === undefined) return String.fromCodePoint(Number.parseInt(u ?? x ?? wide, 16));
    const escaped = '|｜'.includes(letter) && body[at - 1] === '<';
    return escaped || `\\"'/`.includes(letter) ? letter : (ESCAPES[letter] ?? whole);
  });
}

class CallParser {
  private readonly source: string;
  offset: number;

  constructor(source: string, offset: number) {
    this.source = source;
    this.offset = offset;
  }

  calls(until: string | undefined): Call[] {
    const calls: Call[] = [];
    for (;;) {
      this.match(BETWEEN_CALLS);
      if (this.offset >= this.source.length || (until && this.source.startsWith(until, this.offset))) return calls;
      calls.push(this.call(this.match(NAME) ?? this.fail('call'), 0));
    }
  }

  private call(name: string, depth: number): Call {
    const args: Literal[] = [];
    const keywords: [string, Literal][] = [];
    this.expect('(');
    this.items(')', () => {
      const keyword = this.match(KEYWORD);
      if (keyword === undefined) args.push(this.value(depth));
      else keywords.push([keyword, this.expect('=').value(depth)]);
    });
    return { name, args, keywords: Object.fromEntries(keywords) };
  }

  private value(depth: number): Literal {
    if (depth > MAX_DEPTH) this.fail('depth');
    this.match(BLANK);
    const quotes = this.match(QUOTES);
    if (quotes) return this.string(quotes);
    const number = this.match(NUMBER);
    if (number) return readNumeral(number);
    if (this.take('[')) return this.items(']', () => this.value(depth + 1));
    if (this.take('(')) return this.items(')', () => this.value(depth + 1));
    if (this.take('{')) {
      return Object.fromEntries(
        this.items('}', () => [String(this.value(depth + 1)), this.expect(':').value(depth + 1)]),
      );
    }
    const start = this.offset;
    const name = this.match(NAME) ?? '';
    if (name === 'control') return this.control(depth, start);
    if (name === 'at') return this.point(depth, start);
    const constant = CONSTANTS.get(name);
    return constant === undefined ? this.fail('value', start) : constant;
  }

  private control(depth: number, start: number): ControlReference {
    const { args, keywords } = this.call('control', depth + 1);
    return controlReference(args, keywords) ?? this.fail('control', start);
  }

  private point(depth: number, start: number): PointReference {
    const { args, keywords } = this.call('at', depth + 1);
    const [description, ...more] = [...args, ...Object.values(keywords)];
    if (typeof description !== 'string' || !description.trim() || more.length > 0) return this.fail('at', start);
    return new PointReference(description);
  }

  private string(quotes: string): string {
    const start = this.offset;
    for (let at = start; at < this.source.length; at += this.source[at] === '\\' ? 2 : 1) {
      if (!this.source.startsWith(quotes, at)) continue;
      this.offset = at + quotes.length;
      return decodeEscapes(this.source.slice(start, at));
    }
    return this.fail('quote', start);
  }

  private items<Item>(closer: ')' | ']' | '}', read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.take(closer)) {
      items.push(read());
      if (this.take(',')) continue;
      this.expect(closer);
      break;
    }
    return items;
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    const found = pattern.exec(this.source)?.[0];
    this.offset += found?.length ?? 0;
    return found;
  }

  private take(mark: string): boolean {
    this.match(BLANK);
    const found = this.source[this.offset] === mark;
    if (found) this.offset++;
    return found;
  }

  private expect(mark: Expected): this {
    return this.take(mark) ? this : this.fail(mark);
  }

  private fail(expected: Expected, at = this.offset): never {
    throw new CallSyntaxError(this.source, at, expected);
  }
}

/** Reads calls with Python-style literals, from `start` to the end or to the first `until` outside a string. */
export const parseCalls = (source: string, start = 0, until?: string): Call[] =>
  new CallParser(source, start).calls(until);
