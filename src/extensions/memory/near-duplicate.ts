const LEAST_COSINE = 0.92;
const FILLER = /^(the|an?|is|are)$/;
/** Numbers, negations and conditions: a text that adds one says something else, however alike the two are. */
const TURNING = /\d|n['’]t$|^(no|not|never|none|without|cannot|except|unless|only|if)$/;

/** Signs stay with their words, since -5 is not 5 and C++ is not C#. */
export const wordsOf = (text: string): string[] =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .split(/\s+/)
    .map((word) => word.replace(/^["“'(]{1,3}|[.,;:!?。"”')]{1,3}$/g, '').replace(/(?<=^\p{L}{3,})s$/u, ''))
    .filter((word) => word && !FILLER.test(word));

/**
 * Whether keeping both would only say the same twice. One may add a few words, but a word that is moved, or put in
 * the place of another, may be the very point. `cosine` is 0 where there are no vectors.
 */
export function isNearDuplicate(one: string, other: string, cosine: number): boolean {
  const [fewer = [], more = []] = [wordsOf(one), wordsOf(other)].sort((a, b) => a.length - b.length);
  const added = [];
  let at = 0;
  for (const word of more) {
    if (word === fewer[at]) at++;
    else added.push(word);
  }
  if (at < fewer.length) return false;
  return added.length === 0 || (cosine >= LEAST_COSINE && !added.some((word) => TURNING.test(word)));
}
