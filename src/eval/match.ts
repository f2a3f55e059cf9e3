import { fill } from '../core/placeholders.ts';
import { shorten } from '../util/text.ts';
import type { Matcher, Variables } from './suite/schema.ts';
import { fillPattern } from './suite/variables.ts';

const plain = (text: string): string =>
  text.normalize('NFKC').replaceAll('−', '-').replace(/\s+/g, ' ').trim().toLowerCase();

/** A space that cannot break sets off thousands, where an ordinary one may stand between two numbers. */
const THOUSANDS = /(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))/g;

/** A dash after a word or a number joins the two, as in A-42 and 10-42. Any other is a minus. */
const ENDS_IN_MINUS = /(?<![\p{L}\p{N}])[-–](\p{Sc} ?)?$/u;

function startsInsideNumber(before: string, wanted: string): boolean {
  if (/^-\p{Sc}?\d/u.test(wanted)) return /[\p{L}\p{N}]$/u.test(before);
  if (/^\p{Sc} ?\d/u.test(wanted)) return ENDS_IN_MINUS.test(before);
  return /^\d/.test(wanted) && (/\d[.,'’]?$|(?<![\p{L}.])\.$/u.test(before) || ENDS_IN_MINUS.test(before));
}

/** Whatever the case and spacing. A number is matched whole: 42 is not in 142, 42.5 or -42. */
function contains(text: string, part: string): boolean {
  const marked = plain(text.replace(THOUSANDS, "'"));
  const [whole, wanted] = [plain(text), plain(part)];
  for (let at = whole.indexOf(wanted); at >= 0; at = whole.indexOf(wanted, at + 1)) {
    const end = at + wanted.length;
    const endsInside = /\d$/.test(wanted) && /^[.,'’]?\d/.test(marked.slice(end, end + 2));
    if (!endsInside && !startsInsideNumber(marked.slice(Math.max(0, at - 4), at), wanted)) return true;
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
