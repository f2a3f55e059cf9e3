import { coverage, overlap } from '../../../retrieval/words.ts';
import type { Instrument } from './read-instrument.ts';

const MAX_RELEVANT = 5;
/** A word of its name or one of its keywords is enough; of its description, two are needed. */
const [STRONG, WEAK, ENOUGH] = [2, 1, 2];
/** Nearly every skill's description has these, as do many tasks. */
const FILLER = /\b(us(e[ds]?|ers?|ing)|skills?|tools?|tasks?|(ask|need|want|get|make|run)s?|new|up|out|not)\b/gi;

/** The few instruments that share enough words with `text`, best first. */
export function relevantTo(text: string, instruments: Instrument[]): Instrument[] {
  const shared = (words: string) => overlap(words.replace(FILLER, ''), text).shared;
  const scoreOf = ({ name, description, keywords }: Instrument): number =>
    keywords.length > 0
      ? STRONG * [name, ...keywords].filter((phrase) => coverage(phrase, text) === 1).length
      : STRONG * shared(name) + WEAK * shared(description);
  return instruments
    .map((instrument) => ({ instrument, score: scoreOf(instrument) }))
    .filter(({ score }) => score >= ENOUGH)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_RELEVANT)
    .map(({ instrument }) => instrument);
}
