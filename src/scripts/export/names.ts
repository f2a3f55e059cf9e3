import { wholly } from '../../core/page-text.ts';
import { SCRIPT_FUNCTIONS } from '../play/script-functions.ts';
import { pythonString } from '../script/python-literal.ts';

const MAX_NAME = 30;
const ASKING = /^\W*(please\s+)?(enter|type( in)?|choose|select|pick|add|leave|write|what is|what['’]s)\s+(?=\p{L})/iu;
const SEARCHING = /\b(search|filter|find)(\s+(for|by|in))?\b/gi;
const IDLE_WORDS = new Set('a an the your is here please required optional sort ascending descending'.split(' '));
/** Python's keywords, and the functions that a field is likely to be named like. */
export const RESERVED = new Set([
  ...`and as assert async await break class continue def del elif else except finally for from global if import in is
  lambda nonlocal not or pass raise return try while with yield False None at True control screen print range click type
  select press scroll drag wait back find read navigate hover upload dialog tabs home done fail collect write reload inspect extract`.split(
    /\s+/,
  ),
  ...Object.keys(SCRIPT_FUNCTIONS),
]);

/** A variable that stands for a value wherever that is met. */
export interface Stand {
  name: string;
  value: string;
  /** It is read as the script runs, and so is no parameter. */
  isRead?: boolean;
  /** It may let its holder in, so the script does not have it. */
  isWithheld?: boolean;
}

/** A text cut at the values that it holds: longer ones first, and none inside a word. */
export function cutAt<One extends { value: string }>(
  text: string,
  stands: One[],
  anyCase: One[] = [],
): (string | One)[] {
  const longestFirst = stands.filter(({ value }) => value.trim()).sort((a, b) => b.value.length - a.value.length);
  return longestFirst.reduce<(string | One)[]>(
    (parts, stand) =>
      parts.flatMap<string | One>((part) => {
        if (typeof part !== 'string') return part;
        return part
          .split(wholly(stand.value, anyCase.includes(stand) ? 'i' : ''))
          .flatMap((piece, index) => [...(index ? [stand] : []), ...(piece ? [piece] : [])]);
      }),
    [text],
  );
}

/** A literal, a name or an f-string. */
export function joined(parts: (string | Pick<Stand, 'name'>)[]): string {
  const [first] = parts;
  if (parts.every((part) => typeof part === 'string')) return pythonString(parts.join(''));
  if (parts.length === 1 && typeof first === 'object') return first.name;
  const braced = parts.map((part) => (typeof part === 'string' ? part.replace(/[{}]/g, '$&$&') : `{${part.name}}`));
  return `f${pythonString(braced.join(''))}`;
}

/** The words of a label that name its value, in any script: a file's columns are likely to be named the same. */
function slugOf(label: string): string | undefined {
  const wordsOf = (text: string): string[] =>
    text
      .normalize('NFKD')
      .replace(/(?<=\p{sc=Latin})\p{M}+|(?<=\be)-(?=mail)|['’]s\b/giu, '')
      .normalize('NFKC')
      .toLowerCase()
      .match(/\p{XID_Start}[\p{L}\p{M}\p{Nd}]*/gu) ?? [];
  const [clause = ''] = label.replace(/\(.*?\)|\[.*?\]/g, ' ').split(/[:：?,;–—]|\. | - |\b(?:aka|e\.g)\b/);
  const words = [wordsOf(clause.replace(ASKING, '')), wordsOf(label)].find((some) => some.length > 0) ?? [];
  const telling = words.filter((word) => !IDLE_WORDS.has(word));
  const [first, ...rest] = telling.length > 0 ? telling : words;
  return (
    first &&
    rest.reduce((all, word) => (all.length + word.length < MAX_NAME ? `${all}_${word}` : all), first.slice(0, MAX_NAME))
  );
}

/** Gives variables names that are free. */
export class Names {
  private readonly taken: Set<string>;

  constructor(taken: Iterable<string>) {
    this.taken = new Set(taken);
  }

  /** `near` tells a field from another of its label. */
  after(
    label: string,
    { near = '', isSearch = false }: { near?: string | undefined; isSearch?: boolean } = {},
  ): string {
    const slug = slugOf(isSearch ? label.replace(SEARCHING, ' ') : label) ?? (isSearch ? 'search' : 'value');
    const stem = RESERVED.has(slug) ? `${slug}_value` : slug;
    const place = slugOf(near);
    let name = this.taken.has(stem) && place ? `${place}_${slug}` : stem;
    for (let number = 2; this.taken.has(name); number++) name = `${stem}_${number}`;
    this.taken.add(name);
    return name;
  }
}
