const STOP_WORDS = new Set(
  `a about all an and any are as at be been but by can could did do does for from had has have how i if in into is it
  its me my of on or our please s should so some t than that the their them then there these they this to us was we
  were what when where whether which who why will with would you your`.split(/\s+/),
);

const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}';
const UNSPACED_CHARACTER = new RegExp(`[${UNSPACED}]`, 'gu');
const WORD = new RegExp(`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, 'gu');
const STEM_LENGTH = 6;
/** A longer text is not less relevant for saying more. */
const MOST_WORDS_COUNTED = 8;
/** Brings the share of common words to the scale of a cosine between embeddings. */
const WORD_WEIGHT = 1.4;

/** Scripts that are written without spaces are indexed a character at a time. */
export const spaced = (text: string): string => text.normalize('NFKC').replace(UNSPACED_CHARACTER, ' $& ');

/** And they are searched for in pairs of characters. */
function pairsOf(word: string): string[] {
  const characters = word.match(UNSPACED_CHARACTER) ?? [];
  return characters.length < 2 ? [word] : characters.slice(1).map((second, index) => `${characters[index]} ${second}`);
}

const allWords = (text: string): string[] => (text.normalize('NFKC').match(WORD) ?? []).flatMap(pairsOf);

/** The words that tell what a text is about, each once. A text of nothing but little words keeps those. */
export function keywords(text: string): string[] {
  const words = [...new Set(allWords(text.toLowerCase()))];
  const telling = words.filter((word) => !STOP_WORDS.has(word));
  return telling.length > 0 ? telling : words;
}

function stem(word: string): string {
  if (/\d/.test(word)) return word;
  const bare = word.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
  return bare.replace(/(?<=.{3})(ing|ed|ies|es|e|s|y)$/, '').slice(0, STEM_LENGTH);
}

export function overlap(query: string, text: string) {
  const [asked, found] = [new Set(keywords(query).map(stem)), new Set(keywords(text).map(stem))];
  return { asked: asked.size, found: found.size, shared: [...asked].filter((word) => found.has(word)).length };
}

/** The share of the query's keywords that a text has. */
export function coverage(query: string, text: string): number {
  const { asked, shared } = overlap(query, text);
  return shared && shared / asked;
}

/** From 0 to 1, by the keywords that the two have in common. */
export function wordRelevance(query: string, text: string): number {
  const { asked, found, shared } = overlap(query, text);
  return shared && Math.min(1, (WORD_WEIGHT * shared) / Math.sqrt(asked * Math.min(found, MOST_WORDS_COUNTED)));
}
