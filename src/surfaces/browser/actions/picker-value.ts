export const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

const twoDigits = (number: number | string): string => String(number).padStart(2, '0');

/** "9 March 2031" and "3/25/2031" as the field wants them. "3/9/2031" is left alone: it could be either. */
function isoDate(text: string): string {
  const year = /\b\d{4}$/.exec(text)?.[0];
  const named = MONTHS.findIndex((month) => new RegExp(`\\b${month}`, 'i').test(text)) + 1;
  const numbers = [...(named ? [named] : []), ...(text.slice(0, -4).match(/\d+/g)?.map(Number) ?? [])];
  const [month, day] = named ? numbers : numbers.toSorted((a, b) => a - b);
  if (!year || !month || !day || numbers.length > 2 || !(named || day > 12 || day === month)) return text;
  return `${year}-${twoDigits(month)}-${twoDigits(day)}`;
}

/** What a native date or time field takes for a value as people write it. */
export function pickerValue(typed: string, type: string): string {
  const text = typed
    .trim()
    .replace(
      /\b(\d\d?)(:\d\d)? ?([ap])\.?m\.?$/i,
      (_, hour, minutes = ':00', half) => `${twoDigits((hour % 12) + (/p/i.test(half) ? 12 : 0))}${minutes}`,
    )
    .replace(/^(\d{4}-\d\d-\d\d) (?=\d)/, '$1T')
    .replace(/^(?=\d:\d\d)/, '0');
  return type === 'date' ? isoDate(text) : text;
}
