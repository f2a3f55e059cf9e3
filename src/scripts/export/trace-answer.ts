import { wholly } from '../../core/page-text.ts';
import { cutAt } from './names.ts';
import { type Sight, stemsOf, type Trace, traceValue, wordsOf } from './trace-value.ts';

const MAX_TRACED = 2000;
/** Words that claim nothing. Any other must be a label's or a parameter's, or it may no longer be true. */
const FILLER = new Set(wordsOf('a an and are at current currently for in is it its now of on s the to was your'));

const CHOOSES =
  /\b((cheap|dear|high|low|larg|bigg|small|new|old|lat|earli|few|long|short|near|clos|fast|b)est|worst|most|least)\b/i;

/** Whether the agent picked the row that a value stands in, as the cheapest, say. Next time it may be another. */
function isFromChosenRow({ place: { near, column } }: Trace, given: string): boolean {
  if (wholly(near, 'i').test(given)) return false;
  const isHinted = wordsOf(near).some((word) => !FILLER.has(word) && wordsOf(given).includes(word));
  return CHOOSES.test(given) || (column !== undefined && !isHinted);
}

/** The stretches of an answer that the screens may have given it, in the order in which they are tried. */
function candidatesIn(answer: string, sights: Sight[]): string[] {
  const pieces = sights.flatMap(({ lines }) => lines.flat().map(({ text }) => text.replace(/^[^:：\d]+[:：]\s*/, '')));
  const shown = [...new Set(pieces)]
    .filter((text) => answer.includes(text) && /[\p{L}\p{N}]/u.test(text))
    .sort((a, b) => b.length - a.length);
  const numbers = answer.match(/\p{Sc}?[\p{L}\p{N}-]*\d(?:[\p{L}\p{N}%]|[.,:/-](?=[\p{L}\p{N}]))*/gu) ?? [];
  return [...shown.filter((text) => /\d/.test(text)), ...numbers, ...shown.filter((text) => !/\d/.test(text))];
}

/**
 * The values in an answer that can be read afresh. It `isFresh` if nothing else in it makes a claim.
 * `given` is what the user said: a value from there was not taken from the page.
 */
export function traceAnswer(
  answer: string,
  sights: Sight[],
  { given, subject, parameters }: { given: string; subject: string; parameters: string[] },
): { traces: Trace[]; isFresh: boolean } {
  const traces: Trace[] = [];
  if (answer.length > MAX_TRACED) return { traces, isFresh: false };
  const labels = () => traces.flatMap(({ place }) => [place.near, place.column ?? '', place.like ?? '']).join(' ');
  const prose = () =>
    cutAt(answer, [...traces, ...parameters.map((value) => ({ value }))]).filter((part) => typeof part === 'string');
  // "Open day 2023" is one answer. Read as the value of "Open day", it would find no other and yet pass for fresh.
  const isOwnLabel = ({ place: { near, column }, isSure }: Trace) =>
    !column &&
    wholly(near).test(answer) &&
    !wholly(near, 'i').test(given) &&
    (/\d/.test(near) || (!isSure && !stemsOf(near).some((stem) => stemsOf(given).includes(stem))));
  const trace = (value: string) => {
    const found = value && !wholly(value, 'i').test(`${given} ${labels()}`) && traceValue(value, sights, subject);
    const isValue = (text: string) => traces.some((one) => one.value === text);
    return found && !isOwnLabel(found) && !isValue(found.place.near) ? found : undefined;
  };
  for (const value of candidatesIn(answer, sights)) {
    const found = prose().some((part) => wholly(value).test(part)) && trace(value);
    if (found) traces.push(found);
  }
  const harmless = new Set([...FILLER, ...wordsOf(labels())]);
  if (traces.length > 0 && wordsOf(prose().join(' ')).every((word) => harmless.has(word)))
    return { traces, isFresh: !traces.some((one) => isFromChosenRow(one, given)) };
  const whole = trace(answer.trim()) ?? trace(answer.trim().replace(/\.$/, ''));
  return whole ? { traces: [whole], isFresh: !isFromChosenRow(whole, given) } : { traces, isFresh: false };
}
