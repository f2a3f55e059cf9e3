export type DateOrder = 'dmy' | 'mdy';

const LANGUAGES = 'en en-GB de de-AT fr es it pt nl sv da nb pl ru uk tr'.split(' ');

const YEAR_FIRST = /(?<!\d)(\d{4})(?:[-/.]|年|년) ?(\d\d?)(?:[-/.]|月|월) ?(\d\d?)(?!\d)/gu;
const YEAR_LAST = /(?<![\d/.-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?!\d)/g;
const DAY_MONTH = /(?<![\d:])(\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?(\p{L}+)\.?,?[ -](?:de )?(\d{4})(?!\d)/giu;
const MONTH_DAY = /(\p{L}+)\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})(?!\d)/giu;
const TIME =
  /(?<![\d:+-])(\d\d?)(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?(?: ?([ap])\.?m\b\.?)?| ?([ap])\.?m\b\.?)(?: ?(?:UTC|GMT)?([-+]\d\d):?(\d\d)| ?(Z|UTC|GMT)(?![-+\w]))?/i;

let months: Map<string, number> | undefined;

function monthOf(name = ''): number | undefined {
  months ??= new Map(
    LANGUAGES.flatMap((language) =>
      (['long', 'short'] as const).flatMap((month) => {
        const format = new Intl.DateTimeFormat(language, { day: 'numeric', month, timeZone: 'UTC' });
        return Array.from({ length: 12 }, (_, at): [string, number] => {
          const part = format.formatToParts(Date.UTC(2024, at, 15)).find(({ type }) => type === 'month');
          return [part?.value.toLowerCase().replace('.', '') ?? '', at + 1];
        });
      }),
    ),
  );
  return months.get(name.toLowerCase());
}

type Part = string | number | undefined;

function dayOf(year: Part, month: Part, day: Part): string | undefined {
  const date = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day)));
  const exists = date.getUTCMonth() === Number(month) - 1 && date.getUTCFullYear() === Number(year);
  return exists ? date.toISOString().slice(0, 10) : undefined;
}

/** The days that a text can mean, if it holds exactly one date, each with the order that it takes to mean that. */
function readings(text: string): { day: string; order?: DateOrder; written: string }[] {
  const all = (pattern: RegExp) => [...text.matchAll(pattern)];
  const dates: { day: string | undefined; order?: DateOrder; written: string }[][] = [
    ...all(YEAR_FIRST).map(([written, y, m, d]) => [{ written, day: dayOf(y, m, d) }]),
    ...all(DAY_MONTH).map(([written, d, m, y]) => [{ written, day: dayOf(y, monthOf(m), d) }]),
    ...all(MONTH_DAY).map(([written, m, d, y]) => [{ written, day: dayOf(y, monthOf(m), d) }]),
    ...all(YEAR_LAST).map(([written, a, , b, y]) => [
      { written, day: dayOf(y, b, a), order: 'dmy' as const },
      { written, day: dayOf(y, a, b), order: 'mdy' as const },
    ]),
  ];
  const [only = [], other] = dates
    .map((ways) => ways.flatMap(({ day, ...way }) => (day ? [{ day, ...way }] : [])))
    .filter(({ length }) => length > 0);
  // "3–5 March 2024" is no one day.
  const isSpan = /\d ?[-–] ?$/.test(text.slice(0, text.indexOf(only[0]?.written ?? '')));
  return other || isSpan ? [] : only;
}

/** With a zone, in UTC. Without one it stays local, as the page does not say where it is. */
function momentOf(day: string, text: string): string[] {
  const [, hour, minute = '00', second = '00', early, half = early, hours, minutes, utc] = TIME.exec(text) ?? [];
  if (hour === undefined) return [];
  const full = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const local = `${day}T${String(full).padStart(2, '0')}:${minute}:${second}`;
  const date = new Date(`${local}${hours ? `${hours}:${minutes}` : 'Z'}`);
  return Number.isNaN(date.getTime()) ? [] : [hours || utc ? date.toISOString() : local];
}

/** The dates that a text can mean, as ISO 8601 writes them: two for `03/05/2024`, unless the order is known. */
export function datesOf(written: string, order: DateOrder | undefined, withTime: boolean): string[] {
  const text = written.replace(/\s+/g, ' ');
  const fitting = readings(text).filter((one) => !order || (one.order ?? order) === order);
  return [
    ...new Set(fitting.flatMap(({ day, written }) => (withTime ? momentOf(day, text.replace(written, ' ')) : day))),
  ];
}

/** The order of a column, if some of its cells can be read in only that one, and none in only the other. */
export function dateOrderOf(cells: unknown[]): DateOrder | undefined {
  const found = cells.map((cell) => (typeof cell === 'string' ? readings(cell) : []));
  const orders = new Set(found.flatMap(([only, other]) => (only?.order && !other ? [only.order] : [])));
  return orders.size === 1 ? [...orders][0] : undefined;
}
