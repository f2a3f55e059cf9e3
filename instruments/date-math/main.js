const DAY_MS = 86_400_000;
const MAX_COUNT = 100_000;
const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
const DATE = /^(today|\d{4}-\d\d-\d\d)$/;

function fail(reason) {
  console.error(reason);
  process.exit(1);
}

const iso = (date) => date.toISOString().slice(0, 10);
const addDays = (date, count) => new Date(date.getTime() + count * DAY_MS);
const isWorkday = (date) => date.getUTCDay() % 6 !== 0;

function parseDate(text) {
  const now = new Date();
  if (text === 'today') return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate()));
  const date = new Date(DATE.test(text) ? text : Number.NaN);
  return !Number.isNaN(date.getTime()) && iso(date) === text ? date : fail(`"${text}" is not a date as YYYY-MM-DD.`);
}

/** A day that the month does not have becomes its last. */
function addMonths(date, count) {
  const last = new Date(date);
  last.setUTCMonth(date.getUTCMonth() + count + 1, 0);
  return addDays(last, Math.min(0, date.getUTCDate() - last.getUTCDate()));
}

/** Goes to the `count`th day that fits; backwards if that is negative. */
function walk(date, count, fits) {
  let day = date;
  for (let left = Math.abs(count); left > 0; left -= fits(day) ? 1 : 0) day = addDays(day, Math.sign(count));
  return day;
}

const UNITS = new Map([
  ['day', addDays],
  ['night', addDays],
  ['week', (date, count) => addDays(date, count * 7)],
  ['month', addMonths],
  ['year', (date, count) => addMonths(date, count * 12)],
  ['workday', (date, count) => walk(date, count, isWorkday)],
  ...WEEKDAYS.map((name, number) => [
    name.toLowerCase(),
    (date, count) => walk(date, count, (day) => day.getUTCDay() === number),
  ]),
]);

function change(date, text) {
  const plain = text
    .replace(/^next /, '1 ')
    .replace(/^last /, '-1 ')
    .replace(/(working|business) day/, 'workday');
  const [, count, unit] = /^([+-]?\d+) *([a-z]+?)s?$/.exec(plain) ?? [];
  if (!UNITS.has(unit))
    fail(`"${text}" is not a change such as "+3 days", "-2 workdays", "+1 month" or "next friday".`);
  const changed = Math.abs(count) <= MAX_COUNT ? UNITS.get(unit)(date, Number(count)) : undefined;
  return changed && DATE.test(iso(changed)) ? changed : fail(`"${text}" goes too far.`);
}

function between(from, to) {
  const days = (to - from) / DAY_MS;
  let workdays = 0;
  for (let day = 1; day <= Math.abs(days); day++) if (isWorkday(addDays(from, day * Math.sign(days)))) workdays++;
  return `${days} days; ${Math.sign(days) * workdays} workdays (Monday to Friday, the first date not counted)`;
}

const [first = '', ...rest] = process.argv.slice(2).map((text) => text.trim().toLowerCase());
if (rest.length === 1 && DATE.test(rest[0])) console.log(between(parseDate(first), parseDate(rest[0])));
else {
  const date = rest.reduce(change, parseDate(first));
  console.log(`${WEEKDAYS[date.getUTCDay()]} ${iso(date)}`);
}
