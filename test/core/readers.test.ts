import fc from 'fast-check';
import { zipSync } from 'fflate';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { printCall } from '../../src/core/call.ts';
import { parseJson, stringifyJson } from '../../src/core/numeral.ts';
import { parseCalls } from '../../src/core/parse-calls.ts';
import { meaningsOf } from '../../src/extensions/data/read-number.ts';
import { countItems, countRows, measureRecords, undecoded } from '../../src/util/measure-text.ts';
import { unzipOne } from '../../src/util/office/unzip-one.ts';

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 17, numRuns: 300 });

test('any number is printed as it was written, in a call and in JSON', () => {
  holds(fc.stringMatching(/^-?(0|[1-9]\d{0,24})(\.\d{1,20})?(e-?\d{1,3})?$/), fc.string(), (number, text) => {
    expect(printCall(parseCalls(`f([${number}])`)[0])).toBe(`f([${number}])`);
    const json = `{"a":[${number},${JSON.stringify(text + number)}]}`;
    expect(stringifyJson(parseJson(json))).toBe(json);
  });
});

test('a price, as any country writes it, has its own value among its meanings', () => {
  const locales = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'sv-SE', 'pt-BR');
  holds(locales, fc.integer(), fc.integer({ min: 0, max: 4 }), (locale, units, digits) => {
    const value = units / 10 ** digits;
    const text = `${value.toLocaleString(locale, { minimumFractionDigits: digits })} €`;
    expect(meaningsOf(text).map(Number)).toContain(value);
    const mark = (0.5).toLocaleString(locale)[1];
    expect(meaningsOf(text, mark).map(Number)).toEqual([value]);
  });
});

test('rows and items are counted as a parser finds them', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a,;"\n \\[]{}ĊȢ') }).map((text) => `${text}x`);
  const grid = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 6 });
  holds(grid, fc.constantFrom('\n', '\r\n', '\r'), fc.constantFrom('utf8', 'utf16le'), (rows, newline, encoding) => {
    const raw = (text) => undecoded(Buffer.from(`\ufeff${text}`, encoding));
    expect(countRows(raw(Papa.unparse([['a', 'b'], ['', ''], ...rows], { newline })), 99, true).filled).toBe(
      rows.length + 1,
    );
    expect(countItems(raw(JSON.stringify(rows, null, 1)), 0, 99)).toBe(rows.length);
    expect(measureRecords(raw(JSON.stringify({ rows })), 99).records).toBe(rows.length + 1);
  });
});

test('a file is found in a zip, whatever the others are named and hold', () => {
  const files = fc.dictionary(fc.stringMatching(/^[ab]{1,3}$/), fc.uint8Array(), { minKeys: 1 });
  holds(files, fc.constantFrom(0, 1), (parts, level) => {
    const zip = zipSync(parts, { level });
    for (const [name, bytes] of Object.entries(parts)) expect([...unzipOne(zip, name, 99)]).toEqual([...bytes]);
  });
});
