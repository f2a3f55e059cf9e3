// Seeded passages on topics: words as unevenly common as a language's, and vectors scattered around each topic's.
export const WIDTH = 384;
const VOCABULARY = 50_000;
const PASSAGES_A_TOPIC = 50;
const WORDS = { passage: 80, query: 5 };
const QUERIES = 100;

function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Zipf's law, without the hundred commonest words, which a query would not search by. */
const wordFrom = (random) => `w${Math.floor(100 * (VOCABULARY / 100) ** random())}`;

function draw(topic, words, random) {
  const centre = seeded(topic);
  const vector = new Float32Array(WIDTH);
  let squares = 0;
  for (let i = 0; i < WIDTH; i++) {
    vector[i] = centre() + centre() + random() + random() - 2;
    squares += vector[i] ** 2;
  }
  const length = Math.sqrt(squares);
  for (let i = 0; i < WIDTH; i++) vector[i] /= length;
  return { text: Array.from({ length: words }, () => wordFrom(random)).join(' '), vector };
}

export function* passages(count) {
  const random = seeded(-2);
  for (let index = 0; index < count; index++) yield draw(index % (count / PASSAGES_A_TOPIC), WORDS.passage, random);
}

export function queries(count) {
  const random = seeded(-3);
  return Array.from({ length: QUERIES }, (_, index) => draw(index % (count / PASSAGES_A_TOPIC), WORDS.query, random));
}
