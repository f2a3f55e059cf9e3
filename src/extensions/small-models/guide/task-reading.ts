import { stemmer } from 'stemmer';
import type { WordKind, WordLists } from './word-lists.ts';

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
const OPENER =
  /(?:^|[.,;:!?](?=\s)|\b(?:and|then|make|please|you)\b)\s*(?:(?:and|then|so|also|please|make)\s+)*(\p{L}+)/giu;
const CLAUSE_END = /[.;!?](?:\s|$)|, (?:and|then|but)\b|$/;
const LEFT_ALONE =
  /\b(?:leave|keep)\b[^.;,!?]*\b(?:as (?:it is|they are|is)|alone|unchanged|untouched|the same|open)(?=[.;,!]|$)|\bbut keep the\b[^.;,!?]*/gi;
/** "Not" that tells how things are, or what the user is tired of, forbids nothing. */
const STATEMENT = /^not (\p{L}+e[dn]|made|set|there) yet\b|\bany ?(more|longer)\s*$/iu;
/** A shorter name is a common word too often to count in another letter case. */
const LOOSE_MATCH_LENGTH = 4;

const stemOf = (word: string): string => (/^[a-z]+$/.test(word) ? stemmer(word) : word);

const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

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
  /** It plainly wants an answer, where `asks` is also true of "Check the box". */
  readonly isQuestion: boolean;
  /** Some clause starts with a verb that changes something. */
  readonly requestsChange: boolean;
  /** The word that each clause starts with. */
  readonly openers: string[];
  readonly types: boolean;
  readonly lists: WordLists;
  /** The task, with blanks in place of what it forbids. */
  readonly wanted: string;
  /** The same without quotations, inside which a name is only a part of something else. */
  readonly outsideQuotes: string;
  private readonly filler: Set<string>;
  /** The stem of the verb of each thing that is forbidden. */
  private readonly forbidden: string[] = [];
  private readonly words: Phrase[];

  constructor(task: string, lists: WordLists) {
    this.lists = lists;
    this.filler = new Set(lists.filler.flatMap((word) => [word, `${word}s`]));
    const phrases = (text: string, pattern: RegExp): Phrase[] =>
      [...text.matchAll(pattern)].map((match) => ({ text: match.slice(1).find(Boolean) ?? match[0], at: match.index }));
    // A quotation's last mark may end the sentence too.
    const unquoted = task.replace(QUOTED, (quote) => (/[.!?].$/.test(quote) ? '.' : '').padStart(quote.length, '_'));
    let text = task;
    for (const { text: word, at } of phrases(unquoted, WORD)) {
      if (!lists.negating.includes(word.toLowerCase().replace('’', "'"))) continue;
      const length = unquoted.slice(at).search(CLAUSE_END);
      if (STATEMENT.test(unquoted.slice(at, at + length))) continue;
      const verbs = task.slice(at + word.length, at + length).split(/,|\b(?:or|nor)\b/);
      this.forbidden.push(...verbs.flatMap((part) => this.stemsOf(part).slice(0, 1)));
      text = blank(text, at, length);
    }
    for (const { text: clause, at } of phrases(unquoted, LEFT_ALONE)) text = blank(text, at, clause.length);
    this.wanted = text;
    this.outsideQuotes = text.replace(QUOTED, (quotation) => ' '.repeat(quotation.length));
    this.words = phrases(text, WORD).map(({ text, at }) => ({ text: text.toLowerCase(), at }));
    this.stems = this.words.flatMap(({ text, at }) => this.stemsOf(text).map((stem) => ({ text: stem, at })));
    this.quoted = phrases(text, QUOTED);
    const proper = phrases(
      unquoted.replace(ORDINAL, (word) => '_'.repeat(word.length)),
      PROPER,
    ).filter(({ text: name, at }) => text[at] !== ' ' && !name.includes('_') && this.stemsOf(name)[0]);
    this.values = [...this.quoted, ...proper].sort((a, b) => a.at - b.at);
    const starts = phrases(this.outsideQuotes, OPENER);
    this.asks = unquoted.includes('?') || starts.some(({ text }) => lists.asking.includes(text.toLowerCase()));
    this.openers = starts.map(({ text }) => text.toLowerCase());
    const hedged = /\b(can|could|would|will) you\b/i.test(unquoted);
    this.isQuestion =
      this.asks &&
      (/\b(tell me|how m(any|uch))\b/i.test(unquoted) ||
        (unquoted.includes('?') && !hedged) ||
        /^wh/.test(this.openers.at(-1) ?? ''));
    this.requestsChange = this.openers.some(
      (word) =>
        this.hasKind(
          word,
          'deleting',
          'switching',
          'creating',
          'editing',
          'replying',
          'requesting',
          'sending',
          'acting',
          'typing',
        ) && !this.hasKind(word, 'going', 'searching'),
    );
    this.types = this.firstOf('typing') >= 0;
  }

  /** Where the task first has a word of this kind; -1 if nowhere. */
  firstOf(kind: WordKind): number {
    return this.words.find(({ text }) => this.lists[kind].includes(text))?.at ?? -1;
  }

  /** Whether a name starts with a word of this kind. */
  isOfKind(name: string, kind: WordKind): boolean {
    return this.lists[kind].includes(name.toLowerCase().split(' ')[0] ?? '');
  }

  stemsOf(text: string): string[] {
    const telling = wordsOf(text).filter((word) => !this.filler.has(word));
    return [...new Set(telling.map(stemOf))];
  }

  /** Whether two texts have the same telling words, and have some. */
  saySame(a: string, b: string): boolean {
    return this.stemsOf(a).length > 0 && this.stemsOf(a).join() === this.stemsOf(b).join();
  }

  /** The first word or phrase of this kind in a text, in any of its inflections, and the words that follow it. */
  findKind(text: string, kind: WordKind): { word: string; after: string[] } | undefined {
    const words = wordsOf(text);
    const stems = words.map(stemOf);
    const entries = this.lists[kind].map((entry) => wordsOf(entry).map(stemOf)).filter((entry) => entry.length > 0);
    for (const at of stems.keys()) {
      const { length } = entries.find((entry) => entry.every((stem, offset) => stems[at + offset] === stem)) ?? [];
      if (length) return { word: words.slice(at, at + length).join(' '), after: words.slice(at + length) };
    }
    return undefined;
  }

  hasKind(text: string, ...kinds: WordKind[]): boolean {
    return kinds.some((kind) => this.findKind(text, kind));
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
    return first !== undefined && this.forbidden.includes(first);
  }

  /** Whether a question, such as a dialog's, speaks of doing something that is forbidden. */
  forbidsAny(question: string): boolean {
    return this.stemsOf(question).some((stem) => this.forbidden.includes(stem));
  }

  /** Where the task speaks of a thing by its place, as in "the third checkbox"; -1 if nowhere. */
  ordinalMention(place: number, name: string): number {
    const stems = wordsOf(name).map(stemOf);
    const follows = (index: number) =>
      this.words.slice(index + 1, index + 4).some(({ text }) => stems.includes(stemOf(text)));
    return this.words.find(({ text }, index) => this.ordinalOf(text) === place && follows(index))?.at ?? -1;
  }

  private ordinalOf(word: string): number {
    return Number(word.match(ORDINAL)?.[0].slice(0, -2) ?? this.lists.ordinal.indexOf(word) + 1);
  }
}
