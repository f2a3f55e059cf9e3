import type { Instrument } from './read-instrument.ts';

const MAX_RELEVANT = 5;
/** A word of its name or one of its keywords is enough; of its description, two are needed. */
const [STRONG, WEAK, ENOUGH] = [2, 1, 2];

const COMMON = new Set(
  `about after all also and any are ask but can does each for from get give has have how into its make more need new not
  one only other out page run should site skill some task than that the their them then there these they this tool use user
  using want was what when where which will with you your`.split(/\s+/),
);
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;

const stem = (word: string): string => word.replace(/(?<=.{3})(ing|ed|(?<!s)s)$/, '').replace(/(?<=.{3})e$/, '');

function termsOf(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
  const pairs = (plain.match(UNSPACED) ?? []).flatMap((run) => [...run.slice(1)].map((_, at) => run.slice(at, at + 2)));
  const words = plain.replace(UNSPACED, ' ').match(/[\p{L}\p{M}\p{N}]{3,}/gu) ?? [];
  return [...new Set([...words.filter((word) => !COMMON.has(word)).map(stem), ...pairs])];
}

/** The few instruments that share enough words with `text`, best first. */
export function relevantTo(text: string, instruments: Instrument[]): Instrument[] {
  const said = new Set(termsOf(text));
  const shared = (words: string) => termsOf(words).filter((term) => said.has(term)).length;
  const isSaid = (phrase: string) => shared(phrase) > 0 && shared(phrase) === termsOf(phrase).length;
  const scoreOf = ({ name, description, keywords }: Instrument): number =>
    keywords.length > 0
      ? STRONG * [name, ...keywords].filter(isSaid).length
      : STRONG * shared(name) + WEAK * shared(description);
  return instruments
    .map((instrument) => ({ instrument, score: scoreOf(instrument) }))
    .filter(({ score }) => score >= ENOUGH)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_RELEVANT)
    .map(({ instrument }) => instrument);
}
