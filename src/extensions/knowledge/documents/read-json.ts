import { errorText } from '../../../core/errors.ts';
import { replaceNumbers, strictJson } from '../../../util/loose-json.ts';
import { measureRecords } from '../../../util/measure-text.ts';
import { shorten } from '../../../util/text.ts';
import { limitDepth } from './limits.ts';
import { MAX_LABEL_CHARACTERS, PASSAGE_CHARACTERS, type Passage, passagesOf, Unreadable } from './passage.ts';

const CODE_FENCE = /^```.*/gm;

/** Keeps numbers as they are written: a long id must not be rounded. */
function parse(text: string): unknown {
  const strict = replaceNumbers(strictJson(text), (number) => `"${number}"`);
  return strict.trim() ? JSON.parse(strict) : null;
}

/** One value, or one on each line. */
function parseWholeOrLines(text: string): unknown {
  const values = [];
  try {
    return parse(text);
  } catch (error) {
    try {
      for (const line of text.split('\n')) values.push(/^\s*#/.test(line) ? null : parse(line));
      return values;
    } catch {
      if (values.some(isNested)) throw new Unreadable(`line ${values.length + 1} is not JSON`);
      // The rest of the message quotes and counts in the text as it was rewritten.
      throw new Unreadable(`it is not JSON (${errorText(error).replace(/, (\.\.\.)?".*| in JSON at .*/s, '')})`);
    }
  }
}

const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;

const holdsRecords = (value: unknown): boolean =>
  isNested(value) && Object.values(value).some(Array.isArray(value) ? isNested : holdsRecords);

function flatten(value: unknown, name = ''): string[] {
  const named = (text: string) => (text ? [name ? `${name}: ${text}` : text] : []);
  if (!isNested(value)) return named(String(value ?? ''));
  if (Array.isArray(value) && !value.some(isNested)) return named(value.join(', '));
  return Object.entries(value).flatMap(([key, item]) => flatten(item, name ? `${name}.${key}` : key));
}

const label = (path: string[], between: string): string =>
  shorten(path.join(between).replace(/\s+/g, ' '), MAX_LABEL_CHARACTERS);

function* passagesIn(value: unknown, path: string[]): Generator<Passage> {
  limitDepth(path.length);
  const about = { place: label(path, ', ') || undefined };
  const isLarge = (part: unknown) => isNested(part) && flatten(part).join('; ').length > PASSAGE_CHARACTERS;
  const standsAlone = (part: unknown) => holdsRecords(part) || isLarge(part);
  if (Array.isArray(value) && standsAlone(value)) {
    for (const [index, item] of value.entries()) yield* passagesIn(item, [...path, `row ${index + 1}`]);
  } else if (isNested(value) && standsAlone(value)) {
    const fields = Object.entries(value);
    const small = fields.flatMap(([key, item]) => (standsAlone(item) ? [] : flatten(item, key)));
    yield* passagesOf(small.join('; '), about);
    for (const [key, item] of fields) if (standsAlone(item)) yield* passagesIn(item, [...path, key]);
  } else {
    const keys = path.filter((part) => !part.startsWith('row '));
    const title = label(keys, ' > ');
    yield* passagesOf(flatten(value).join('; '), { ...about, title });
  }
}

/** A passage for each record, cited by the keys and the row that lead to it. */
export function readJson(text: string): Passage[] {
  limitDepth(measureRecords(text, Number.POSITIVE_INFINITY).depth - 2);
  return [...passagesIn(parseWholeOrLines(text.replace(CODE_FENCE, '')), [])];
}
