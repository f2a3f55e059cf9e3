/** One bit for each number of a vector, set if it is positive: 32 times smaller, and enough to make a shortlist. */
export function signsOf(vector: Float32Array): Buffer {
  const bits = Buffer.alloc(Math.ceil(vector.length / 32) * 4);
  for (let i = 0; i < vector.length; i++) if ((vector[i] ?? 0) > 0) bits[i >> 3] = (bits[i >> 3] ?? 0) | (1 << (i & 7));
  return bits;
}

/** For each place and each byte that may stand there, the sum of the query's numbers whose bit is set. */
function byteScores(query: Float32Array, width: number): Float32Array {
  const table = new Float32Array(width * 256);
  for (let place = 0; place < width; place++) {
    for (let byte = 1; byte < 256; byte++) {
      const bit = 31 - Math.clz32(byte);
      table[place * 256 + byte] = (table[place * 256 + byte - (1 << bit)] ?? 0) + (query[place * 8 + bit] ?? 0);
    }
  }
  return table;
}

/** The positions of the `count` rows of `signs` that agree best with the query, best first. */
export function shortlist(signs: Uint8Array, query: Float32Array, count: number): number[] {
  const width = Math.ceil(query.length / 32) * 4;
  const table = byteScores(query, width);
  let best: { row: number; score: number }[] = [];
  const keepBest = () => best.sort((a, b) => b.score - a.score).slice(0, count);
  let least = Number.NEGATIVE_INFINITY;
  for (let row = 0, at = 0; at < signs.length; row++) {
    let score = 0;
    for (let place = 0; place < table.length; place += 1024, at += 4) {
      score +=
        (table[place + (signs[at] as number)] as number) +
        (table[place + 256 + (signs[at + 1] as number)] as number) +
        ((table[place + 512 + (signs[at + 2] as number)] as number) +
          (table[place + 768 + (signs[at + 3] as number)] as number));
    }
    if (score <= least || best.push({ row, score }) < 2 * count) continue;
    best = keepBest();
    least = best.at(-1)?.score ?? least;
  }
  return keepBest().map(({ row }) => row);
}
