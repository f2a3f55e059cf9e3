import type { RunEvent } from '../../core/events.ts';
import { recordedCalls } from '../../runs/recorded-calls.ts';
import type { Sight } from './trace-value.ts';

const MAX_CHARACTERS = 60;

const CONFIRMING =
  /\bsuccessfully\b|^thank you\b|\b(has been|have been|was|were) (saved|added|created|updated|sent|submitted)\b/i;

const textsOf = ({ lines }: Sight): string[] =>
  lines.flat().flatMap(({ kind, text }) => (kind === 'control' ? [] : text));

/** Figures, and whatever follows a label, may well be others the next time. */
const lastingWords = (text: string): string =>
  text
    .split(/\S*\d\S*|[:：]\s.*/)
    .map((phrase) => phrase.trim())
    .reduce((longest, phrase) => (phrase.length > longest.length ? phrase : longest));

/**
 * The words in which the site confirmed each form, and the place in the journal of the call that sent it. Amid a run,
 * other new words may well be content that differs the next time, so only these plain ones count.
 */
export function confirmationsOf(events: readonly RunEvent[], sights: Sight[]): { index: number; words: string }[] {
  const calls = recordedCalls(events).filter(({ called }) => called?.ok);
  let isFilled = false;
  return calls.flatMap(({ call, calling, index }, number) => {
    isFilled ||= /^(type|type_secret|select|upload)\(/.test(call);
    if (!isFilled || !calling?.sends) return [];
    const before = sights.findLast((sight) => sight.index < index);
    const after = sights.find((sight) => sight.index > index);
    if (!before || !after || after.index > (calls[number + 1]?.index ?? events.length)) return [];
    const old = textsOf(before).join('\n');
    const words = textsOf(after)
      .map(lastingWords)
      .find((one) => CONFIRMING.test(one) && one.length <= MAX_CHARACTERS && !old.includes(one));
    if (words || calls[number]?.called?.movedTo) isFilled = false;
    return words ? { index, words } : [];
  });
}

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
