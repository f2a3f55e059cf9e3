import { fill } from '../core/placeholders.ts';
import { shorten } from '../core/text.ts';
import type { Matcher, Variables } from './suite/schema.ts';
import { fillPattern } from './suite/variables.ts';

const plain = (text: string): string => text.normalize('NFKC').replace(/\s+/g, ' ').trim().toLowerCase();

/** Whatever the case and spacing. A number is matched whole: 42 is not in 142, nor in 42.5. */
function contains(text: string, part: string): boolean {
  const [whole, wanted] = [plain(text), plain(part)];
  for (let at = whole.indexOf(wanted); at >= 0; at = whole.indexOf(wanted, at + 1)) {
    const end = at + wanted.length;
    const startsInside = /^\d/.test(wanted) && /\d[.,]?$/.test(whole.slice(Math.max(0, at - 2), at));
    const endsInside = /\d$/.test(wanted) && /^[.,]?\d/.test(whole.slice(end, end + 2));
    if (!startsInside && !endsInside) return true;
  }
  return false;
}

/** Each condition of a matcher: in words, and whether any of the readings of the text meets it. */
export function matchText(readings: string[], matcher: Matcher, vars: Variables): [wanted: string, met: boolean][] {
  return Object.entries(typeof matcher === 'object' ? matcher : { contains: matcher }).map(([kind, value]) => {
    if (kind === 'matches') {
      const pattern = fillPattern(String(value), vars);
      return [`to match ${pattern}`, readings.some((text) => pattern.test(text))];
    }
    const part = fill(String(value), vars);
    if (kind === 'equals') return [`to be "${part}"`, readings.some((text) => plain(text) === plain(part))];
    const found = readings.some((text) => contains(text, part));
    return kind === 'not' ? [`not to contain "${part}"`, !found] : [`to contain "${part}"`, found];
  });
}

export const show = (value: unknown): string => shorten(JSON.stringify(value) ?? 'nothing', 200);

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** The first place where `found` departs from `wanted`. Fields that are not wanted are ignored; lists match in full. */
export function dataMismatch(wanted: unknown, found: unknown, path = 'data'): string | undefined {
  const differs = `expected ${path} to be ${show(wanted)}, but it is ${show(found)}`;
  if (!isRecord(wanted)) return wanted === found ? undefined : differs;
  if (!isRecord(found) || Array.isArray(wanted) !== Array.isArray(found)) return differs;
  if (Array.isArray(wanted) && wanted.length !== found.length) return differs;
  return Object.entries(wanted)
    .map(([key, item]) => dataMismatch(item, found[key], `${path}.${key}`))
    .find(Boolean);
}
