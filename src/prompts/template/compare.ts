import { refuse } from './fault.ts';
import { spend } from './limits.ts';
import { asKey, asString, itemsOf, numberIn, plain, sequenceIn, typeName, Undefined, type Value } from './values.ts';

export function equal(left: Value, right: Value): boolean {
  spend();
  const [a, b] = [plain(left), plain(right)];
  for (const side of [a, b]) if (side instanceof Undefined && side.kind === 'variable') side.fail();
  if (a instanceof Undefined) return b instanceof Undefined;
  if (a instanceof Map && b instanceof Map) {
    return a.size === b.size && [...a].every(([key, item]) => b.has(key) && equal(item, b.get(key) ?? null));
  }
  const [first, second] = [sequenceIn(a), sequenceIn(b)];
  if (!first || !second) return (numberIn(a) ?? a) === (numberIn(b) ?? b);
  if (Array.isArray(a) !== Array.isArray(b) || first.length !== second.length) return false;
  return first.every((item, index) => equal(item, second[index] ?? null));
}

/** Negative if `left` comes first. */
export function order(left: Value, right: Value): number {
  spend();
  const [a, b] = [plain(left), plain(right)];
  if (typeof a === 'string' && typeof b === 'string') {
    let at = 0;
    while (at < a.length && a[at] === b[at]) at++;
    spend(at / 8);
    return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
  }
  const [x, y] = [numberIn(a), numberIn(b)];
  if (x !== undefined && y !== undefined) return x === y ? 0 : x - y;
  const [first, second] = [sequenceIn(a), sequenceIn(b)];
  if (!first || !second || Array.isArray(a) !== Array.isArray(b)) {
    return refuse(`Cannot compare ${typeName(a)} with ${typeName(b)}.`);
  }
  const at = first.findIndex((item, index) => index < second.length && !equal(item, second[index] ?? null));
  return at < 0 ? first.length - second.length : order(first[at] ?? null, second[at] ?? null);
}

function contains(container: Value, item: Value): boolean {
  const whole = plain(container);
  if (whole instanceof Map) return whole.has(asKey(item));
  if (typeof whole !== 'string') return itemsOf(whole).some((candidate) => equal(candidate, item));
  spend(whole.length / 256);
  return whole.includes(asString(item));
}

export function compare(operator: string, left: Value, right: Value): boolean {
  if (operator === '==' || operator === '!=') return equal(left, right) === (operator === '==');
  if (operator.endsWith('in')) return contains(right, left) === (operator === 'in');
  const gap = order(left, right);
  return (gap === 0 && operator.endsWith('=')) || (operator.startsWith('<') ? gap < 0 : gap > 0);
}
