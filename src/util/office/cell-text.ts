import type { XmlElement } from '@rgrove/parse-xml';
import { format, isDateFormat } from 'numfmt';
import { below, type Workbook } from './workbook.ts';
import type { Span, XmlPart } from './xml-part.ts';

const DAYS_FROM_1900_TO_1904 = 1462;

/** Formats that a file names only by number. 14 and 22 look different in each country, so they are written as ISO. */
const BUILT_IN: Record<string, string> = {
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  9: '0%',
  10: '0.00%',
  12: '# ?/?',
  13: '# ??/??',
  14: 'yyyy-mm-dd',
  15: 'd-mmm-yy',
  16: 'd-mmm',
  17: 'mmm-yy',
  18: 'h:mm AM/PM',
  19: 'h:mm:ss AM/PM',
  20: 'h:mm',
  21: 'h:mm:ss',
  22: 'yyyy-mm-dd hh:mm',
  45: 'mm:ss',
  46: '[h]:mm:ss',
  47: 'mm:ss.0',
};

/** East Asian editions have further numbers for their dates. */
const builtIn = (id: string): string | undefined =>
  BUILT_IN[/^(2[7-9]|3[0146]|5[0-8])$/.test(id) ? 14 : /^3[23]$/.test(id) ? 21 : id];

const IN_FULL = new Intl.NumberFormat('en', { useGrouping: false, maximumSignificantDigits: 15 });

function numberText(stored: string, pattern: string | undefined, from1904: boolean): string {
  const number = Number(stored);
  if (stored === '' || !Number.isFinite(number)) return stored;
  // A spreadsheet shows a long article number as 4.01E+12, which nobody typed.
  const plain = /^-?\d+$/.test(stored) ? stored : IN_FULL.format(number);
  if (!pattern || /^(general|@)$|e[+-]0/i.test(pattern)) return plain;
  try {
    const isDay = from1904 && isDateFormat(pattern) && !/\[[hms]+\]/i.test(pattern);
    const shown = format(pattern, isDay ? number + DAYS_FROM_1900_TO_1904 : number).trim();
    if (number >= 0 || /^\D*[-−(]|[-−]\D*$/.test(shown)) return shown;
    // The format tells a negative number only by its colour, or hides it.
    return /[1-9]/.test(shown) ? `-${shown}` : shown || plain;
  } catch {
    return plain;
  }
}

const unescaped = (text: string): string =>
  text
    .replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\r\n?/g, '\n');

const richText = (item: XmlElement | undefined): string =>
  unescaped([...below(item, 't'), ...below(item, 'r', 't')].map(({ text }) => text).join(''));

/** Looks no further than it is asked to, so that a sheet's header can be read before its size is known. */
function sharedStrings(read: Workbook['readStrings']): (index: number) => string | undefined {
  let part: XmlPart | undefined;
  let rest: Iterator<Span, undefined> | undefined;
  const [starts, ends]: [number[], number[]] = [[], []];
  const texts = new Map<number, string>();
  return (index) => {
    part ??= read();
    rest ??= part?.spans('si');
    while (starts.length <= index) {
      const span = rest?.next().value;
      if (!span) return undefined;
      starts.push(span[0]);
      ends.push(span[1]);
    }
    if (!texts.has(index)) texts.set(index, richText(part?.parse([starts[index] ?? 0, ends[index] ?? 0])));
    return texts.get(index);
  };
}

/** `inArray`: the formula of another cell fills this one. */
export type CellReader = (cell: XmlElement, inArray: boolean) => string | undefined;

/** Reads a workbook's cells as they are shown. A formula that failed or was never worked out gives `undefined`. */
export function cellReader({ readStrings, styles, from1904, uncomputed }: Workbook): CellReader {
  const shared = sharedStrings(readStrings);
  const own = new Map(below(styles, 'numFmts', 'numFmt').map(({ attributes }) => [attributes.numFmtId, attributes]));
  const patterns = below(styles, 'cellXfs', 'xf').map(
    ({ attributes: { numFmtId = '0' } }) => own.get(numFmtId)?.formatCode ?? builtIn(numFmtId),
  );
  return (cell, inArray) => {
    const { t: type, s: style = 0 } = cell.attributes;
    const [value] = below(cell, 'v');
    const stored = value?.text ?? '';
    if (type === 'inlineStr') return richText(below(cell, 'is')[0]);
    // Such a program stores 0 or nothing where the result will go.
    const isBlank = uncomputed ? type !== 's' && Number(stored) === 0 : !value || (stored === '' && type !== 'str');
    if (type === 'e' || (isBlank && (inArray || below(cell, 'f').length > 0))) return undefined;
    if (type === 'str') return unescaped(stored);
    if (stored === '') return '';
    if (type === 's') return shared(Number(stored));
    if (type === 'b') return stored === '1' ? 'TRUE' : 'FALSE';
    if (type === 'd') return stored.replace(/T00:00:00(\.0+)?Z?$/, '');
    return numberText(stored, patterns[Number(style)], from1904);
  };
}
