/** `formatted`: the field has written the same thing in its own way, as a mask does with a phone number. */
export type Likeness = 'same' | 'formatted' | 'different';

const NUMBER = /^[^\d\-−+(.,]{0,4}([-−+]?)\p{Sc}?(\d[\d.,'’\s]*|[.,]\d+)[^\d.,]{0,8}$/u;
const DATE_OR_TIME = /^\d{1,4}([-./])\d\d?\1\d{1,4}$|^\d\d?(:\d\d){1,2}$/;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

const signs = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
const letters = (text: string): string => signs(text).replace(/\d/g, '');

/** Every number that the text may stand for: "1,250" is a thousand and more to some, and one and a quarter to others. */
function readings(text: string, points: string[]): string[] {
  const [, sign = '', digits] = NUMBER.exec(text) ?? [];
  if (!digits) return [];
  return points.flatMap((point) => {
    const [whole = '', fraction = '', ...rest] = digits.trim().split(point);
    if (rest.length > 0 || /\D/.test(fraction) || !/^(\d*|\d{1,3}(\D\d{2,3})*\D\d{3})$/.test(whole)) return [];
    const minus = /[-−]/.test(sign) ? '-' : '';
    return `${minus}${whole.replace(/\D/g, '').replace(/^0+/, '')}.${fraction.replace(/0+$/, '')}`;
  });
}

function compareNumbers(typed: string, held: string): boolean | undefined {
  // A lone point in what was typed is a decimal point: a field that drops it has changed the amount.
  const meant = readings(typed, /^[^.,]*\.[^.,]*$/.test(typed) ? ['.'] : ['.', ',']);
  const read = readings(held, ['.', ',']);
  if (meant.length === 0 || read.length === 0 || /^0\d|^\+/.test(typed)) return undefined;
  return meant.some((one) => read.includes(one)) && (!letters(typed) || letters(typed) === letters(held));
}

/** The numbers of a date or time, in whatever order and with the month in words or not. */
function partsOf(text: string): string {
  const month = MONTHS.findIndex((name) => text.toLowerCase().includes(name)) + 1;
  return [...(text.match(/\d+/g) ?? []).map(Number), ...(month ? [month] : [])].sort((a, b) => a - b).join();
}

/** Whether `held` has all of `typed`'s characters in order, and adds only punctuation. */
function onlyPunctuates(typed: string, held: string): boolean {
  const rest = [...typed.toLowerCase()];
  for (const character of held.toLowerCase()) {
    if (character === rest[0]) rest.shift();
    else if (signs(character)) return false;
  }
  return rest.length === 0;
}

function isFormatted(typed: string, held: string): boolean {
  if (typed === held) return true;
  if (DATE_OR_TIME.test(typed)) return partsOf(typed) === partsOf(held) || held === `${typed}:00`;
  const asNumber = compareNumbers(typed, held);
  if (asNumber !== undefined) return asNumber;
  if (!signs(typed) || typed.length > 200) return false;
  // The gaps in a phone, card or account number are no part of it.
  const isDigits = /^[+(\d][\d\s\-/()]*$|^\d+(\.\d+){2,}$/.test(typed);
  const kept = isDigits ? signs(typed) : /\d/.test(typed) ? typed.replace(/\s/g, '') : typed;
  if (/^[-−]/.test(held) && !/^[-−]/.test(typed)) return false;
  const withoutOwn = [held, held.replace(/^\+\d{1,3}\b/, ''), held.replace(/^\p{L}+/u, '')];
  return (isDigits ? withoutOwn : [held]).some((text) => onlyPunctuates(kept, text));
}

/** How what a plain field holds compares with what was typed into it. */
export function compareTyped(typed: string, held: string): Likeness {
  if (typed === held) return 'same';
  if (typed.includes('\n') || held.includes('\n')) return typed.trim() === held.trim() ? 'formatted' : 'different';
  const spaced = (text: string) => text.normalize().replace(/\s+/g, ' ').trim();
  // An emptied mask still shows its slots.
  if (!typed) return signs(held.replace(/^\+\d{1,3}\b/, '')).replace(/^0+$/, '') ? 'different' : 'formatted';
  return isFormatted(spaced(typed), spaced(held)) ? 'formatted' : 'different';
}

const TYPOGRAPHY: [RegExp, string][] = [
  [/[‘’]/g, "'"],
  [/[“”]/g, '"'],
  [/[–—]|--+/g, '-'],
  [/…/g, '...'],
];

const plainLines = (text: string): string[] =>
  TYPOGRAPHY.reduce((plain, [fancy, simple]) => plain.replace(fancy, simple), text.normalize())
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').trim())
    .filter(Boolean);

const withoutMarkdown = (line: string): string =>
  line.replace(/^(#{1,6}|[-*>•]|\d+[.)]) /, '').replace(/(\*\*|__|~~|[*_`])(\S(?:.*?\S)??)\1/g, '$2');

/** As `compareTyped`, for a rich editor. That spaces its paragraphs itself, and may turn Markdown into formatting. */
export function compareRichText(typed: string, held: string): Likeness {
  if (typed === held) return 'same';
  const [wanted, found] = [plainLines(typed), plainLines(held)];
  const isKept = (line: string, index: number) => [line, withoutMarkdown(line)].includes(found[index] ?? '');
  return wanted.length === found.length && wanted.every(isKept) ? 'formatted' : 'different';
}
