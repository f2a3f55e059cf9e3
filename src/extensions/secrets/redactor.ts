import { placeholderOf } from '../../agent/redaction.ts';
import { misreadings } from './misread.ts';
import { asItIs, type Span } from './readings.ts';
import { readingsOf, spansOf, ValueFinder } from './value-finder.ts';

const MAX_HARMLESS = 500;

interface Watched {
  name: string;
  finder: ValueFinder;
  typed: boolean;
  /** For a common value: texts that held it before it was typed, and so cannot be its echo. */
  harmless: Set<string>;
}

interface Find {
  name: string;
  span: Span;
}

/** Puts each placeholder in the place of its span. Spans that overlap become one. */
function withPlaceholders(text: string, finds: Find[]): string {
  let [result, done] = ['', 0];
  for (const { name, span } of finds.sort((a, b) => a.span[0] - b.span[0] || b.span[1] - a.span[1])) {
    if (span[0] >= done) result += text.slice(done, span[0]) + placeholderOf(name);
    done = Math.max(done, span[1]);
  }
  return result + text.slice(done);
}

/** Replaces secrets' values with their placeholders. */
export class Redactor {
  private readonly values = new Map<string, Watched>();
  private readonly phrases = new Map<string, { name: string; before: number; after: number }>();

  get isEmpty(): boolean {
    return this.values.size + this.phrases.size === 0;
  }

  /** Hides a value only where it stands between these very texts. */
  watchPhrase(name: string, before: string, value: string, after: string): void {
    this.phrases.set(before + value + after, { name, before: before.length, after: after.length });
  }

  watch(name: string, value: string): Watched {
    const watched = this.values.get(value) ?? {
      name,
      finder: new ValueFinder(value),
      typed: false,
      harmless: new Set(),
    };
    this.values.set(value, watched);
    return watched;
  }

  /** From now on the value may come back as an echo, however common it is. */
  typing(name: string, value: string): void {
    this.watch(name, value).typed = true;
  }

  /** With `distinctive`, only values that cannot be ordinary words or numbers are replaced. */
  redact(text: string, only?: 'distinctive'): string {
    return withPlaceholders(text, this.find(text, only));
  }

  /** Redacts texts that follow each other on a screen, where a value may be spread over several. */
  redactParts(parts: string[]): string[] {
    this.noteHarmless(parts);
    const finds = this.find(parts.join('\n'));
    let next = 0;
    return parts.map((part) => {
      const offset = next;
      next += part.length + 1;
      const shares = finds
        .map(({ name, span }): Find => ({ name, span: [Math.max(0, span[0] - offset), span[1] - offset] }))
        .filter(({ span }) => span[0] < part.length && span[1] > 0);
      return withPlaceholders(part, [...shares, ...this.find(part)]);
    });
  }

  /** OCR gets characters wrong, and a value with one mistake in it is still given away. */
  findMisread(words: string[]): (string | undefined)[] {
    const finds = [...this.values]
      .filter(([, { finder }]) => finder.rarity !== 'common')
      .map(([value, { name }]) => ({ placeholder: placeholderOf(name), isPart: misreadings(words, value) }));
    return words.map((_, index) => finds.find(({ isPart }) => isPart[index])?.placeholder);
  }

  private noteHarmless(parts: string[]): void {
    for (const [value, { finder, typed, harmless }] of this.values) {
      if (finder.rarity !== 'common' || typed) continue;
      // The value alone is never harmless: that is what a plain echo looks like.
      for (const part of parts) {
        if (part.includes(value) && part.trim() !== value && harmless.size < MAX_HARMLESS) harmless.add(part);
      }
    }
  }

  private find(text: string, only?: 'distinctive'): Find[] {
    const inPhrases = [...this.phrases].flatMap(([phrase, { name, before, after }]) =>
      Array.from(
        spansOf(asItIs(text), [phrase]),
        ([start, end]): Find => ({ name, span: [start + before, end - after] }),
      ),
    );
    return [...inPhrases, ...this.findValues(text, only)];
  }

  private findValues(text: string, only?: 'distinctive'): Find[] {
    const watched = [...this.values.values()];
    const active = watched.filter(({ finder, typed }) =>
      only ? finder.rarity === only : finder.rarity !== 'common' || typed,
    );
    if (active.length === 0 || text === '') return [];
    const readings = readingsOf(text);
    return active.flatMap(({ name, finder, harmless }) => {
      const spans = [...finder.find(readings)];
      if (spans.length === 0) return [];
      const spared = [...spansOf(asItIs(text), [...harmless, ...watched.map((other) => placeholderOf(other.name))])];
      return spans
        .filter(([start, end]) => !spared.some(([from, to]) => from <= start && end <= to))
        .map((span) => ({ name, span }));
    });
  }
}
