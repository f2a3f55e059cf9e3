const KINDS = [
  'filler',
  'acting',
  'typing',
  'asking',
  'negating',
  'onward',
  'repeating',
  'recurring',
  'sending',
  'ordinal',
  'deleting',
  'risky',
  'switching',
  'creating',
  'editing',
  'replying',
  'telling',
  'writing',
  'replacing',
  'going',
  'operating',
  'requesting',
  'agreeing',
  'declining',
  'signing_in',
  'password',
  'searching',
  'naming',
  'people',
  'places',
  'own',
  'site',
  'administering',
  'summing',
  'latest',
  'greatest',
  'least',
  'vague',
  'pronoun',
  'preposition',
] as const;

export type WordKind = (typeof KINDS)[number];

export type WordLists = Record<WordKind, string[]>;

/** Reads the prompt files `words` and `word-meanings`. */
export function parseWordLists(text: string): WordLists {
  const lines = text.toLowerCase().split('\n');
  const listOf = (kind: string) =>
    lines.flatMap((line) => (line.startsWith(`${kind}:`) ? line.match(/\S+/g)?.slice(1) : []));
  return Object.fromEntries(KINDS.map((kind) => [kind, listOf(kind)])) as WordLists;
}
