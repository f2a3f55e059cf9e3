import type { Embeddings } from '../../../retrieval/embeddings.ts';
import { shorten } from '../../../util/text.ts';
import type { TaskReading } from '../guide/task-reading.ts';
import type { Goal } from './goal.ts';

const MAX_CHARACTERS = 200;

function unit(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

/** Tells how alike two texts are, from 0 to 1: by their embeddings, or by their words where those say more. */
export class Likeness {
  private readonly vectors = new Map<string, Float32Array>();
  private readonly embeddings: Embeddings;
  private readonly words: TaskReading;
  private readonly signal: AbortSignal;

  constructor(embeddings: Embeddings, words: TaskReading, signal: AbortSignal) {
    this.embeddings = embeddings;
    this.words = words;
    this.signal = signal;
  }

  async of(query: string, text: string): Promise<number> {
    if (!query.trim() || !text.trim()) return 0;
    const [ours, theirs] = [this.words.stemsOf(query), this.words.stemsOf(text)];
    const shared = ours.filter((stem) => theirs.includes(stem)).length;
    const overlap = (2 * shared) / (ours.length + theirs.length || 1);
    if (overlap === 1 || !/\p{L}/u.test(text)) return overlap;
    const [a, b] = [await this.vectorOf(query), await this.vectorOf(text)];
    return Math.max(overlap, a && b ? a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0) : 0);
  }

  /** How much any of the texts speaks of a goal's kind of record. A word such as "page" says nothing. */
  async toKind({ kind, noun = '' }: Goal, ...texts: string[]): Promise<number> {
    let best = 0;
    for (const word of [kind, noun])
      if (this.words.stemsOf(word)[0]) best = Math.max(best, await this.best(word, texts));
    return best;
  }

  /** The most that `query` is like any of the texts. */
  async best(query: string, texts: string[]): Promise<number> {
    let best = 0;
    for (const text of texts) best = Math.max(best, await this.of(query, text));
    return best;
  }

  private async vectorOf(whole: string): Promise<Float32Array | undefined> {
    const text = shorten(whole.toLowerCase().replace(/[\s:*…]+$/, ''), MAX_CHARACTERS);
    if (!this.vectors.has(text)) {
      const [made] = await this.embeddings.embed([text], this.signal);
      if (made) this.vectors.set(text, unit(made.vector));
    }
    return this.vectors.get(text);
  }
}

export type Scored<Item> = Item & { score: number };

/** Best first. Those with a score of 0 are left out. */
export async function ranked<Item extends object>(
  items: Item[],
  scoreOf: (item: Item) => number | Promise<number>,
): Promise<Scored<Item>[]> {
  const scored: Scored<Item>[] = [];
  for (const item of items) scored.push({ ...item, score: await scoreOf(item) });
  return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
}
