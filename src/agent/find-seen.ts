import type { Ending } from '../core/action.ts';
import type { SeenLine } from '../core/events.ts';
import { linesOf, wholly } from '../core/page-text.ts';
import { fold } from '../util/text.ts';

const MAX_VALUES = 50;
/** Of a longer answer, only the start is searched for values. */
const MAX_ANSWER = 5000;
const MAX_VALUE = 200;

const NUMBER = /(?<![\p{L}\p{N}]|\d[.,:/-])[-−]?\d+(?:[.,]\d+)*(?![\p{N}]|[.,:/-]\d)/gu;
const QUOTED = /(?<=["“]).+?(?=["”])/g;
/** Figures, dates, codes and addresses. */
const CODE = /[^\s"“(]*(?:\d|\w@\w|:\/\/)(?:\S*[\p{L}\p{N}%])?/gu;
/** Capitals that do not just begin a sentence. */
const NAME = /(?<!^|[.!?]\s|[\p{L}\p{N}])\p{Lu}[\p{L}'’-]+(?: \p{Lu}[\p{L}'’-]+)*/gu;
const OPENING_WORD = /(?<=^|[.!?]\s)\p{L}+(?= \p{Ll})/gu;

/** The lines of a printed screen, or of what `read` or `find` gave, as a person reads them: without ids and roles. */
export const readableLines = (printed: string): string[] =>
  linesOf(printed).map((line) =>
    line.map(({ text, cell }, at) => (at === 0 ? '' : cell === line[at - 1]?.cell ? ' ' : ' | ') + text).join(''),
  );

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];

const plainNumber = (text: string): string =>
  text
    .replace('−', '-')
    .replace(/(\.\d*?)0+$/, '$1')
    .replace(/\.$/, '');

/** What a number on a page may mean, with either mark for the decimals. */
const readingsOf = (shown: string): string[] => [
  ...(/^\D?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?$/.test(shown) ? [shown.replaceAll(',', '')] : []),
  ...(/^\D?(\d+|\d{1,3}(\.\d{3})+)(,\d+)?$/.test(shown) ? [shown.replaceAll('.', '').replace(',', '.')] : []),
];

/** A test of whether a line holds `value`, and not as a part of a longer word or number. */
export function holding(value: string): (line: string) => boolean {
  if (!/^-?\d+(\.\d+)?$/.test(value)) {
    const pattern = wholly(value, 'i');
    return (line) => pattern.test(line);
  }
  const isIt = (shown: string) => readingsOf(shown).some((reading) => plainNumber(reading) === plainNumber(value));
  return (line) => line.match(NUMBER)?.some(isIt) ?? false;
}

function leavesOf(data: unknown): string[] {
  if (typeof data === 'object' && data !== null) return Object.values(data).flatMap(leavesOf);
  return typeof data === 'string' || typeof data === 'number' ? [String(data)] : [];
}

/** What a sentence claims: the texts of the screens that it repeats, and its quotations, figures and names. */
function valuesIn(answer: string, lines: readonly SeenLine[], task: string): string[] {
  const said = fold(answer);
  const cells = new Set(lines.flatMap(({ text }) => text.split(/ \| |: /)));
  const repeated = [...cells].filter((cell) => /\p{L}{3}/u.test(cell) && said.includes(fold(cell)));
  const marked = [QUOTED, CODE, NAME].flatMap((kind) => answer.match(kind) ?? []);
  // Beside a figure or a name, a word that only opens a sentence, such as "All", is not what the answer claims.
  const claims = marked.some((value) => !holding(value)(task)) ? answer.replace(OPENING_WORD, '') : answer;
  const values = [...marked, ...repeated.filter((cell) => holding(cell)(cell.includes(' ') ? answer : claims))];
  // What the task says is the subject, unless the answer has nothing else.
  const fresh = values.filter((value) => !holding(value)(task));
  const last = wordsOf(answer).slice(-1);
  return fresh.length > 0 ? fresh : [...values, ...last.filter((word) => !holding(word)(task))];
}

/** The figures of an answer that neither the task nor any line holds, however each is written. */
export function unseenFigures(answer: string, lines: readonly SeenLine[], task: string): string[] {
  const meanings = (figure: string) => readingsOf(figure).map(plainNumber);
  const shown = new Set([task, ...lines.map(({ text }) => text)].flatMap((text) => text.match(NUMBER) ?? []));
  const known = new Set([...shown].flatMap(meanings));
  const figures = [...new Set(answer.slice(0, MAX_ANSWER).match(NUMBER))];
  return figures.filter((one) => !shown.has(one) && !meanings(one).some((it) => known.has(it))).slice(0, MAX_VALUES);
}

/**
 * For each value of an answer, the line that holds it and says most about the task; of equal ones, the latest.
 * `lines` are in the order in which they were seen. A value that no line holds has none.
 */
export function findSeen(
  { answer, data }: Pick<Ending, 'answer' | 'data'>,
  lines: readonly SeenLine[],
  task: string,
): SeenLine[] {
  const text = answer.slice(0, MAX_ANSWER).trim();
  const subject = new Set(wordsOf(`${task} ${text}`));
  const weightOf = (line: SeenLine) => new Set(wordsOf(line.text).filter((word) => subject.has(word))).size;
  function lineWith(value: string): SeenLine | undefined {
    if (!/[\p{L}\p{N}]/u.test(value) || value.length > MAX_VALUE) return undefined;
    const holds = holding(value);
    const weighed = lines.filter((line) => holds(line.text)).map((line) => ({ line, weight: weightOf(line) }));
    return weighed.sort((a, b) => a.weight - b.weight).at(-1)?.line;
  }
  const whole = data === undefined ? lineWith(text.replace(/\.$/, '')) : undefined;
  if (whole) return [whole];
  const values = data === undefined ? valuesIn(text, lines, task) : leavesOf(data);
  const found = [...new Set(values)].slice(0, MAX_VALUES).flatMap((value) => lineWith(value.trim()) ?? []);
  return [...new Set(found)];
}
