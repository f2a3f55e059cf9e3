export type DecimalMark = '.' | ',';

const MONEY = `[A-Z]{0,2}\\p{Sc}|${Intl.supportedValuesOf('currency').join('|')}|kr\\.?|zł|Kč|Ft|lei|Fr\\.|Rs\\.?|руб\\.?|円|元`;
const CURRENCY = new RegExp(`^([-+]?)\\s*(?:${MONEY})\\s*|\\s*(?:${MONEY})$`, 'u');

/** Thousands are set off by the other mark, a space or an apostrophe. India sets off hundreds above the first. */
const FORMS: Record<DecimalMark, RegExp> = {
  '.': /^[-+]?(\d+|[1-9]\d{0,2}([,\s'’])\d{3}(\2\d{3})*|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?$/,
  ',': /^[-+]?(\d+|[1-9]\d{0,2}([.\s'’])\d{3}(\2\d{3})*)(,\d+)?$/,
};

/** What a text comes to under each decimal mark that it can be read with, in plain digits. */
function readings(text: string): [DecimalMark, string][] {
  // Accounts put a debt in brackets, but without a currency or decimals, brackets may as well hold a count.
  const signed = text.trim().replace(/^\((?=.*[^\d)])(.*)\)$/, '-$1');
  const bare = signed.replace(/^[−–]/, '-').replace(CURRENCY, '$1').replace('−', '-');
  const plain = (mark: string) =>
    bare.replace(/[^-\d]/g, (other) => (other === mark ? '.' : '')).replace(/\.0*$|(\.\d*[1-9])0+$/, '$1');
  return (['.', ','] as const).filter((mark) => FORMS[mark].test(bare)).map((mark) => [mark, plain(mark)]);
}

/** The numbers that a text can mean, in plain digits: two for `1.250 €`, unless the decimal mark is known. */
export const meaningsOf = (text: string, decimal?: DecimalMark): string[] => [
  ...new Set(readings(text).flatMap(([mark, digits]) => (mark === (decimal ?? mark) ? [digits] : []))),
];

/** The decimal mark of a column, if some of its cells can be read with only that one, and none with only the other. */
export function decimalMarkOf(cells: unknown[]): DecimalMark | undefined {
  const found = cells.map((cell) => (typeof cell === 'string' ? readings(cell) : []));
  const marks = new Set(found.flatMap(([only, other]) => (only && !other ? [only[0]] : [])));
  return marks.size === 1 ? [...marks][0] : undefined;
}
