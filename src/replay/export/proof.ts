import type { RunEvent } from '../../core/events.ts';
import { recordedCalls } from '../recorded-calls.ts';
import type { Sight } from './trace-value.ts';

const MAX_CHARACTERS = 60;

const textsOf = ({ lines }: Sight): string[] =>
  lines.flat().flatMap(({ kind, text }) => (kind === 'control' ? [] : text));

/** Figures, and whatever follows a label, may well be others the next time. */
const lastingWords = (text: string): string =>
  text
    .split(/\S*\d\S*|[:：]\s.*/)
    .map((phrase) => phrase.trim())
    .reduce((longest, phrase) => (phrase.length > longest.length ? phrase : longest));

/** The first words that the run's last change brought up, which show that it worked. */
export function proofOf(events: readonly RunEvent[], sights: Sight[]): string | undefined {
  const last = recordedCalls(events).findLast(({ calling, called }) => calling?.sends && called?.ok);
  const final = sights.findLast(({ index }) => events[index]?.type === 'observed');
  if (!last || !final || final.index < last.index) return undefined;
  const before = sights.flatMap((sight) => (sight.index < last.index ? textsOf(sight) : [])).join('\n');
  return textsOf(final)
    .map(lastingWords)
    .find((words) => /\p{L}{3}/u.test(words) && words.length <= MAX_CHARACTERS && !before.includes(words));
}
