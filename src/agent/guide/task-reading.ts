const KINDS = [
  'filler',
  'acting',
  'typing',
  'asking',
  'negating',
  'onward',
  'ordinal',
  'repeating',
  'scrolling',
  'sending',
  'alike',
] as const;

export type WordLists = Record<(typeof KINDS)[number], string[]>;

/** Reads the prompt file `words`. */
export function parseWordLists(text: string): WordLists {
  const lines = text.toLowerCase().split('\n');
  const listOf = (kind: string) =>
    lines.flatMap((line) => (line.startsWith(`${kind}:`) ? line.match(/\S+/g)?.slice(1) : []));
  return Object.fromEntries(KINDS.map((kind) => [kind, listOf(kind)])) as WordLists;
}

/** Some words of the task, and where they start. */
export interface Phrase {
  text: string;
  at: number;
}

const WORD = /[\p{L}\p{N}]+(?:['’]t)?/gu;
const QUOTED = /"([^"]+)"|“([^”]+)”|(?<![\p{L}\p{N}])'([^']+)'(?![\p{L}\p{N}])/gu;
/** Capitalised words in the middle of a sentence, addresses, file names and words with digits: most likely names and values. */
const PROPER_WORD =
  /[\p{L}\p{N}][\w.+-]*[@.]\p{L}[\w@.-]*\w|(?<!^|[.!?] +|[\p{L}\p{N}])\p{Lu}[\p{L}\p{N}-]*|[^\s,[(]*\d(?:[^\s,]*[\p{L}\p{N}])?/u;
const PROPER = new RegExp(`(?:${PROPER_WORD.source})(?: (?:${PROPER_WORD.source}))*`, 'gu');
const ORDINAL = /\b\d+(st|nd|rd|th)\b/g;
const CLAUSE_END = /[.;!?](?:\s|$)|, (?:and|then|but)\b|$/;
/** A shorter name is a common word too often to count in another letter case. */
const LOOSE_MATCH_LENGTH = 4;

const stemOf = (word: string): string => word.replace(/(?<=...)s$/, '').replace(/(?<=...)(ing|al|ed|er|or|e)$/, '');

const blank = (text: string, at: number, length: number): string =>
  text.slice(0, at) + ' '.repeat(length) + text.slice(at + length);

/** Where `text` has `wanted` as whole words; -1 if nowhere. */
export function placeIn(text: string, wanted: string): number {
  const isWordAt = (index: number) => /[\p{L}\p{N}]/u.test(text[index] ?? '');
  let at = wanted === '' ? -1 : text.indexOf(wanted);
  while (at >= 0 && (isWordAt(at - 1) || isWordAt(at + wanted.length))) at = text.indexOf(wanted, at + 1);
  return at;
}

/** What plain word matching can tell of a task. What the task forbids is left out. */
export class TaskReading {
  readonly quoted: Phrase[];
  /** Quoted texts, names and numbers, in the task's order. */
  readonly values: Phrase[];
  /** The stem of each word that says something. */
  readonly stems: Phrase[];
  readonly asks: boolean;
  readonly types: boolean;
  readonly lists: WordLists;
  /** Inside a quotation, a name is only a part of something else. */
  private readonly outsideQuotes: string;
  private readonly filler: Set<string>;
  private readonly forbidden: string[] = [];
  private readonly words: Phrase[];

  constructor(task: string, lists: WordLists) {
    this.lists = lists;
    this.filler = new Set(lists.filler.flatMap((word) => [word, `${word}s`]));
    const phrases = (text: string, pattern: RegExp): Phrase[] =>
      [...text.matchAll(pattern)].map((match) => ({ text: match.slice(1).find(Boolean) ?? match[0], at: match.index }));
    const unquoted = task.replace(QUOTED, (quote) => '_'.repeat(quote.length));
    let text = task;
    for (const { text: word, at } of phrases(unquoted, WORD)) {
      if (!lists.negating.includes(word.toLowerCase().replace('’', "'"))) continue;
      const length = unquoted.slice(at).search(CLAUSE_END);
      this.forbidden.push(...this.stemsOf(task.slice(at + word.length, at + length)));
      text = blank(text, at, length);
    }
    this.outsideQuotes = text.replace(QUOTED, (quotation) => ' '.repeat(quotation.length));
    this.words = phrases(text, WORD).map(({ text, at }) => ({ text: text.toLowerCase(), at }));
    const alike = (word: string) => lists.alike.find((group) => group.split('=').includes(word)) ?? word;
    this.stems = this.words.flatMap(({ text, at }) => this.stemsOf(alike(text)).map((stem) => ({ text: stem, at })));
    this.quoted = phrases(text, QUOTED);
    const proper = phrases(
      unquoted.replace(ORDINAL, (word) => '_'.repeat(word.length)),
      PROPER,
    ).filter(({ text: name, at }) => text[at] !== ' ' && !name.includes('_') && this.stemsOf(name)[0]);
    this.values = [...this.quoted, ...proper].sort((a, b) => a.at - b.at);
    const starts = phrases(unquoted, /(?:^|[.,;:]|\band|\bthen|\bmake)\s*(\p{L}+)/giu);
    this.asks = unquoted.includes('?') || starts.some(({ text }) => lists.asking.includes(text.toLowerCase()));
    this.types = this.firstOf('typing') >= 0;
  }

  /** Where the task first has a word of this kind; -1 if nowhere. */
  firstOf(kind: keyof WordLists): number {
    return this.words.find(({ text }) => this.lists[kind].includes(text))?.at ?? -1;
  }

  /** Whether a name starts with a word of this kind. */
  isOfKind(name: string, kind: keyof WordLists): boolean {
    return this.lists[kind].includes(name.toLowerCase().split(' ')[0] ?? '');
  }

  stemsOf(text: string): string[] {
    const words = text.toLowerCase().match(WORD) ?? [];
    return [...new Set(words.filter((word) => !this.filler.has(word)).map(stemOf))];
  }

  /** Where the task has this whole name, letter for letter or else in any case; -1 if nowhere. */
  mentionOf(name: string, loosely: boolean): number {
    const words = name.replace(/[\s:*]+$/, '');
    const quote = this.quoted.find(({ text }) =>
      loosely ? text.toLowerCase() === words.toLowerCase() : text === words,
    );
    if (quote) return quote.at;
    const isCommon = this.stemsOf(words).length === 0 && !/^\p{Lu}/u.test(words);
    if (isCommon || (loosely && words.length < LOOSE_MATCH_LENGTH)) return -1;
    const text = this.outsideQuotes;
    return loosely ? placeIn(text.toLowerCase(), words.toLowerCase()) : placeIn(text, words);
  }

  /** The task's words that this text shares. */
  sharedWith(text: string): Phrase[] {
    return this.stemsOf(text).flatMap((stem) => this.stems.find((own) => own.text === stem) ?? []);
  }

  forbids(name: string): boolean {
    const [first] = this.stemsOf(name);
    return first !== undefined && first === this.forbidden[0];
  }

  /** Where the task speaks of a thing by its place, as in "the third checkbox"; -1 if nowhere. */
  ordinalMention(place: number, name: string): number {
    const stems = (name.toLowerCase().match(WORD) ?? []).map(stemOf);
    const follows = (index: number) =>
      this.words.slice(index + 1, index + 4).some(({ text }) => stems.includes(stemOf(text)));
    return this.words.find(({ text }, index) => this.ordinalOf(text) === place && follows(index))?.at ?? -1;
  }

  private ordinalOf(word: string): number {
    return Number(word.match(ORDINAL)?.[0].slice(0, -2) ?? this.lists.ordinal.indexOf(word) + 1);
  }
}
