import type { Arguments, Expression } from './syntax.ts';
import type { TokenStream } from './token-stream.ts';
import { float, type Value } from './values.ts';

const CONSTANTS = new Map<string, Value>(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|([0-7]{1,3})|([\s\S]))/g;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', a: '\x07', b: '\b', f: '\f', v: '\v', '\n': '' };
/** From the loosest to the tightest. */
const ARITHMETIC = [['+', '-'], ['~'], ['*', '/', '//', '%'], ['**']];

const unquote = (literal: string): string =>
  literal.slice(1, -1).replace(ESCAPE, (whole, x, u, wide, octal, letter: string | undefined) => {
    if (letter !== undefined) return `\\'"`.includes(letter) ? letter : (ESCAPES[letter] ?? whole);
    return String.fromCodePoint(Number.parseInt(x ?? u ?? wide ?? octal, octal ? 8 : 16));
  });

export function parseExpression(tokens: TokenStream): Expression {
  return tokens.nested(() => {
    let yes = parseOr(tokens);
    while (tokens.take('if')) {
      const test = parseOr(tokens);
      yes = { kind: 'condition', at: yes.at, test, yes, no: tokens.take('else') && parseExpression(tokens) };
    }
    return yes;
  });
}

/** One expression, or a tuple without brackets. */
export function parseTuple(tokens: TokenStream, read = parseExpression): Expression {
  const first = read(tokens);
  if (!tokens.sees(',')) return first;
  const items = [first];
  while (tokens.take(',') && ![')', '}}', '%}'].some((closer) => tokens.sees(closer))) items.push(read(tokens));
  return { kind: 'tuple', at: first.at, items };
}

function parseChain(tokens: TokenStream, operators: string[], read: () => Expression): Expression {
  let left = read();
  for (let mark = tokens.take(...operators); mark; mark = tokens.take(...operators)) {
    left = { kind: 'binary', at: mark.at, operator: mark.text, left, right: read() };
  }
  return left;
}

/** An expression with no inline `if`. */
export const parseOr = (tokens: TokenStream): Expression =>
  parseChain(tokens, ['or'], () => parseChain(tokens, ['and'], () => parseNot(tokens)));

function parseNot(tokens: TokenStream): Expression {
  const not = tokens.take('not');
  if (not) return { kind: 'unary', at: not.at, operator: 'not', operand: tokens.nested(() => parseNot(tokens)) };
  const first = parseArithmetic(tokens);
  const rest: [string, Expression][] = [];
  for (;;) {
    const negated = tokens.sees('in', 1) && tokens.take('not');
    const mark = tokens.take('==', '!=', '<', '<=', '>', '>=', 'in');
    if (!mark) return rest.length > 0 ? { kind: 'compare', at: first.at, first, rest } : first;
    rest.push([negated ? 'not in' : mark.text, parseArithmetic(tokens)]);
  }
}

function parseArithmetic(tokens: TokenStream, level = 0): Expression {
  const operators = ARITHMETIC[level];
  if (!operators) return parseFilters(tokens, parseSigned(tokens));
  return parseChain(tokens, operators, () => parseArithmetic(tokens, level + 1));
}

function parseSigned(tokens: TokenStream): Expression {
  const sign = tokens.take('-', '+');
  if (!sign) return parsePostfix(tokens, parsePrimary(tokens));
  return { kind: 'unary', at: sign.at, operator: sign.text, operand: tokens.nested(() => parseSigned(tokens)) };
}

function parsePrimary(tokens: TokenStream): Expression {
  const { kind, text, at } = tokens.peek();
  if (tokens.take('[')) return { kind: 'list', at, items: tokens.items(']', () => parseExpression(tokens)) };
  if (tokens.take('{')) return { kind: 'dict', at, pairs: tokens.items('}', () => parsePair(tokens)) };
  if (tokens.take('(')) {
    const inner: Expression = tokens.sees(')') ? { kind: 'tuple', at, items: [] } : parseTuple(tokens);
    tokens.expect(')');
    return inner;
  }
  if (kind === 'mark') tokens.expected('a value');
  tokens.next();
  if (kind === 'name') {
    const value = CONSTANTS.get(text);
    return value === undefined ? { kind: 'name', at, name: text } : { kind: 'literal', at, value };
  }
  if (kind === 'string') {
    let value = unquote(text);
    while (tokens.peek().kind === 'string') value += unquote(tokens.next().text);
    return { kind: 'literal', at, value };
  }
  const number = Number(text.replaceAll('_', ''));
  if (kind === 'integer' && !Number.isSafeInteger(number)) tokens.fail('Whole numbers must be under 2**53.', at);
  return { kind: 'literal', at, value: kind === 'float' ? float(number) : number };
}

function parsePair(tokens: TokenStream): [Expression, Expression] {
  const key = parseExpression(tokens);
  tokens.expect(':');
  return [key, parseExpression(tokens)];
}

function parsePostfix(tokens: TokenStream, subject: Expression): Expression {
  for (let target = subject; ; ) {
    if (tokens.take('.')) {
      const { kind, at } = tokens.peek();
      if (kind === 'integer') target = { kind: 'item', at, target, key: parsePrimary(tokens) };
      else target = { kind: 'attribute', at, target, name: tokens.name() };
    } else if (tokens.take('[')) target = parseSubscript(tokens, target);
    else if (tokens.sees('(')) target = { kind: 'call', at: target.at, target, ...parseArguments(tokens, []) };
    else return target;
  }
}

function parseSubscript(tokens: TokenStream, target: Expression): Expression {
  const { at } = tokens.peek();
  const bound = () => (tokens.sees(':') || tokens.sees(']') ? undefined : parseExpression(tokens));
  const key = bound();
  const bounds = [key];
  while (bounds.length < 3 && tokens.take(':')) bounds.push(bound());
  if (!key && bounds.length === 1) tokens.expected('a value');
  tokens.expect(']');
  return key && bounds.length === 1 ? { kind: 'item', at, target, key } : { kind: 'slice', at, target, bounds };
}

function parseArguments(tokens: TokenStream, args: Expression[]): Arguments {
  const keywords: Arguments['keywords'] = [];
  if (!tokens.take('(')) return { args, keywords };
  tokens.items(')', () => {
    if (tokens.sees('*') || tokens.sees('**')) tokens.fail('Unpacking arguments with * or ** is not supported.');
    if (tokens.sees('=', 1)) {
      const name = tokens.name();
      tokens.next();
      keywords.push([name, parseExpression(tokens)]);
    } else if (keywords.length > 0) tokens.fail('An argument without a name cannot follow one with a name.');
    else args.push(parseExpression(tokens));
  });
  return { args, keywords };
}

export function parseFilter(tokens: TokenStream, subject: Expression): Expression {
  return { kind: 'filter', at: tokens.peek().at, name: tokens.name(), ...parseArguments(tokens, [subject]) };
}

export function parseFilters(tokens: TokenStream, subject: Expression): Expression {
  for (let result = subject; ; ) {
    if (tokens.take('|')) result = parseFilter(tokens, result);
    else if (tokens.take('is')) result = parseTest(tokens, result);
    else return result;
  }
}

function parseTest(tokens: TokenStream, subject: Expression): Expression {
  const negated = tokens.take('not');
  const { at } = tokens.peek();
  const name = tokens.name();
  const { kind, text } = tokens.peek();
  const bare = kind === 'mark' ? text === '[' || text === '{' : !['else', 'or', 'and', 'if'].includes(text);
  const given = bare
    ? { args: [subject, parsePostfix(tokens, parsePrimary(tokens))], keywords: [] }
    : parseArguments(tokens, [subject]);
  const test: Expression = { kind: 'test', at, name, ...given };
  return negated ? { kind: 'unary', at, operator: 'not', operand: test } : test;
}
