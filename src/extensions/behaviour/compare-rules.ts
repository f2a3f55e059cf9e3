// Whether one rule can stand for another is decided here, from their words, so that no model's word is taken for it.

const FILLERS = new Set(
  `a an the and or but if of to in on at by for from with as is are be it its this that you your i me my we do don't not
  no never always only any all every use when before after than then so should must please now instead`.split(/\s+/),
);
const FORBIDDING = /\b(never|not|no|avoid|cannot)\b|n['’]t\b/i;
/** What follows one of these says where or when a rule holds, so rules that differ there hold side by side. */
const SCOPING = /^(on|at|for|from|of|with|without|about|when|while|if|unless|before|after)$/;
/** What follows one of these is a choice of one among several. */
const CHOOSING = /^(in|as|by|to)$/;
const ARTICLE = /^(a|an|the|my|your|any|all|every)$/;
const STEM_LENGTH = 6;

const wordsOf = (rule: string): string[] =>
  [...new Intl.Segmenter('en', { granularity: 'word' }).segment(rule.toLowerCase())].flatMap(
    ({ segment, isWordLike }) => (isWordLike && !ARTICLE.test(segment) ? segment : []),
  );

const isFigure = (word: string): boolean => /\d/.test(word);

const stemOf = (word: string): string =>
  isFigure(word)
    ? word
    : word
        .replace(/(?<=...)(ing|ed|s)$/, '')
        .replace(/e$/, '')
        .slice(0, STEM_LENGTH);

const topicOf = (rule: string): Set<string> =>
  new Set(wordsOf(rule).flatMap((word) => (FILLERS.has(word) ? [] : stemOf(word))));

/** Each run of the telling words that `other` lacks, with the word before it. */
function differences(rule: string, other: string): { words: string[]; after: string }[] {
  const known = topicOf(other);
  const runs: ReturnType<typeof differences> = [];
  const words = wordsOf(rule);
  const isNew = (word = '') => word !== '' && !FILLERS.has(word) && !known.has(stemOf(word));
  words.forEach((word, at) => {
    if (!isNew(word)) return;
    if (isNew(words[at - 1])) runs.at(-1)?.words.push(word);
    else runs.push({ words: [word], after: words[at - 1] ?? '' });
  });
  return runs;
}

/** Every telling word of `rule` is in `other`. */
export const isSaidIn = (rule: string, other: string): boolean => differences(rule, other).length === 0;

/** Whether they share enough words for a model to look at the pair. */
export function areAlike(old: string, added: string): boolean {
  const [before, after] = [topicOf(old), topicOf(added)];
  const shared = [...before].filter((word) => after.has(word)).length;
  return shared >= Math.max(1, before.size / 2) || (shared >= 2 && shared >= after.size / 2);
}

/** Whether `added` repeats `old`, reverses it, or gives one other value for the same thing. */
function supersedes(added: string, old: string): boolean {
  const [[lost, ...moreLost], gained] = [differences(old, added), differences(added, old)];
  // Words after "on" or "when" narrow a rule, and the old one still holds elsewhere.
  const narrows = gained.some(({ after, words }) => SCOPING.test(after) && !words.every(isFigure));
  if (!lost) return topicOf(old).size > 0 && !narrows;
  const [value, ...moreGained] = gained;
  if (!value || moreLost.length + moreGained.length > 0 || !areAlike(old, added)) return false;
  if (FORBIDDING.test(old) !== FORBIDDING.test(added)) return false;
  if ([...lost.words, ...value.words].every(isFigure)) return true;
  // Any number of things can be forbidden at once.
  if (FORBIDDING.test(old) || narrows || SCOPING.test(lost.after)) return false;
  const isInside = topicOf(old).size - lost.words.length >= 2 || wordsOf(old).at(-1) !== lost.words.at(-1);
  return lost.after === value.after && (CHOOSING.test(lost.after) || (lost.after !== '' && isInside));
}

const clausesOf = (rule: string): string[] =>
  rule.split(/[.;,](?:\s+|$)|\s(?:and|but)\s/i).filter((clause) => topicOf(clause).size > 0);

/** The parts of an old rule that the new one does not speak to. */
export const untouchedParts = (old: string, added: string): string[] =>
  supersedes(added, old)
    ? []
    : clausesOf(old).filter((clause) => !clausesOf(added).some((part) => supersedes(part, clause)));

/** Whether `text` says what `part` does, and no less widely. */
export const carriesOn = (text: string, part: string): boolean =>
  [text, ...clausesOf(text)].some(
    (clause) => isSaidIn(part, clause) && supersedes(clause, part) && FORBIDDING.test(clause) === FORBIDDING.test(part),
  );
