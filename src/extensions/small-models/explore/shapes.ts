/** The kinds of value that can be told by their spelling, each with the words that ask for one. */
const SHAPES = {
  person: { asked: /(^|[.?!,] |\b(me|out|know|check|see) )(who|which (user|person))\b/i, value: /\p{L}/u },
  email: { asked: /\be-?mail\b/i, value: /[\w.+-]+@[\w-]+(\.[\w-]+)+/ },
  address: { asked: /\b(url|web address)\b/i, value: /\bhttps?:\/\/\S+|\bwww\.\S+/ },
  version: { asked: /\bversion\b/i, value: /\bv?\d+(\.\d+)+\b|\bv\d+\b/ },
  time: { asked: /^\W*when\b|\b(date|what time)\b/i, value: /\d|day\b/i },
  place: { asked: /\bwhere\b/i, value: /[\p{L}\d]/u },
  number: {
    asked:
      /\bhow (many|much|long|old|big|large|far)\b|\b(number|price|costs?|amount|total|fee|size|capacity|limit|quantity|weight|height|figure)\b/i,
    value: /\d/,
  },
};

export type Shape = keyof typeof SHAPES;

export const shapeAskedBy = (question: string): Shape | undefined =>
  (Object.keys(SHAPES) as Shape[]).find((shape) => SHAPES[shape].asked.test(question));

/** The word after "how many". */
export const countedIn = (question: string): string | undefined => /\bhow many (\p{L}+)/iu.exec(question)?.[1];

/** "At most" and "at least" set a bound, and ask for no comparison. */
export const withoutBounds = (question: string): string => question.replace(/\bat (most|least)\b/gi, '');

export const versionIn = (text: string): string | undefined => SHAPES.version.value.exec(text)?.[0];

export const fitsShape = (text: string, shape: Shape | undefined): boolean => !shape || SHAPES[shape].value.test(text);

/** The input type that a value is plainly meant for, if any. */
export function inputTypeOf(value: string): 'email' | 'url' | 'number' | undefined {
  if (SHAPES.email.value.exec(value)?.[0] === value) return 'email';
  if (SHAPES.address.value.exec(value)?.[0] === value) return 'url';
  return /^-?\d+([.,]\d+)?$/.test(value) ? 'number' : undefined;
}

/** As `inputTypeOf`, with the other figures that one can be put in place of another of. */
export const figureTypeOf = (value: string): string | undefined =>
  inputTypeOf(value) ?? (/^\d\d?:\d\d$/.test(value) ? 'time' : /^\d{4}-\d\d-\d\d$/.test(value) ? 'date' : undefined);
