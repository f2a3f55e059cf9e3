import { refuse } from './fault.ts';
import { formatPercent } from './format.ts';
import { allowItems, allowText } from './limits.ts';
import { repeatText, str } from './print-value.ts';
import { asInteger, float, isFloat, numberIn, plain, sequenceIn, Tuple, typeName, type Value } from './values.ts';

/** Takes the sign of the divisor, as in Python. */
function modulo(a: number, b: number): number {
  const rest = a % b;
  if (rest === 0) return b < 0 ? -0 : 0;
  return rest < 0 === b < 0 ? rest : rest + b;
}

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '//': (a, b) => Math.round((a - modulo(a, b)) / b) || (a / b) * 0,
  '%': modulo,
  '**': (a, b) => a ** b,
};

export const integer = (value: number): number =>
  Number.isSafeInteger(value) ? value + 0 : refuse('Whole numbers must be under 2**53.');

function concatenate(a: string, b: string): string {
  allowText(a.length + b.length);
  return a + b;
}

const sameKind = (model: Value, items: Value[]): Value => (model instanceof Tuple ? new Tuple(items) : items);

function repeat(subject: Value, count: Value): Value | undefined {
  if (numberIn(count) === undefined) return undefined;
  if (typeof subject === 'string') return repeatText(subject, asInteger(count));
  const items = sequenceIn(subject);
  if (!items) return undefined;
  const length = items.length * asInteger(count);
  allowItems(length);
  const repeated = Array.from({ length }, (_, index) => items[index % items.length] ?? null);
  return sameKind(subject, repeated);
}

function add(a: Value, b: Value): Value | undefined {
  if (typeof a === 'string' && typeof b === 'string') return concatenate(a, b);
  const [first, second] = [sequenceIn(a), sequenceIn(b)];
  if (!first || !second || Array.isArray(a) !== Array.isArray(b)) return undefined;
  allowItems(first.length + second.length);
  return sameKind(a, [...first, ...second]);
}

/** A binary operator, with Python's meaning. */
export function calculate(operator: string, left: Value, right: Value): Value {
  if (operator === '~') return concatenate(str(left), str(right));
  const [a, b] = [plain(left), plain(right)];
  const [x, y] = [numberIn(a), numberIn(b)];
  const apply = ARITHMETIC[operator];
  if (apply && x !== undefined && y !== undefined) {
    const inverts = operator === '**' && y < 0;
    if (inverts ? x === 0 : y === 0 && ['/', '//', '%'].includes(operator)) refuse('Division by zero.');
    return isFloat(a) || isFloat(b) || operator === '/' || inverts ? float(apply(x, y)) : integer(apply(x, y));
  }
  if (operator === '%' && typeof a === 'string') return formatPercent(a, b);
  const result = operator === '+' ? add(a, b) : operator === '*' ? (repeat(a, b) ?? repeat(b, a)) : undefined;
  const hint = operator === '+' ? ' Use "~" to join them as text.' : '';
  return result ?? refuse(`Cannot apply "${operator}" to ${typeName(a)} and ${typeName(b)}.${hint}`);
}
