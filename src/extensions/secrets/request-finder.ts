import type { RequestFilter } from '../../core/request.ts';
import { escapeRegExp } from '../../util/text.ts';
import { decodings } from './readings.ts';
import { readingsOf, ValueFinder } from './value-finder.ts';

export type WireRequest = Parameters<RequestFilter>[0];

const percent = (bytes: Buffer): string => bytes.toString('hex').replace(/../g, '%$&');

/** How scripts and forms write a value, beyond what `ValueFinder` undoes. Each is found in Base64 too. */
function wireForms(value: string): string[] {
  const bytes = Buffer.from(value);
  const forms = [
    value,
    encodeURIComponent(bytes.toString()),
    JSON.stringify(value).slice(1, -1),
    bytes.toString('hex'),
  ];
  // A page with no declared encoding sends its forms in Windows-1252, and `btoa` takes a character for a byte.
  const narrow = value.replace(/[\u00a0-\u00ff]/g, (char) => percent(Buffer.from(char, 'latin1')));
  return [...new Set([...forms, narrow, Buffer.from(value, 'latin1').toString('base64').replace(/=+$/, '')])];
}

/** Tells whether a request holds a value. The more ordinary the value, the more plainly it must stand there. */
export function requestFinder(value: string): (request: WireRequest) => boolean {
  const finder = new ValueFinder(value);
  const holds = (finders: ValueFinder[], text: string) => {
    const readings = readingsOf(text);
    return finders.some((one) => !one.find(readings).next().done);
  };
  if (finder.rarity === 'distinctive') {
    const finders = wireForms(value).map((form) => new ValueFinder(form));
    return ({ url, headers, body }) => holds(finders, [url, ...Object.values(headers), body].join('\n'));
  }
  // A PIN or a word may well be part of a file's name or a header, so only data is searched.
  const spellings = [value, Buffer.from(value).toString('base64')].map(escapeRegExp).join('|');
  const wholeField = new RegExp(`(^|[=?#"\\n])(${spellings})($|[&#"\\r\\n])`);
  return ({ url, body }) => {
    const data = `${url.replace(/^[^?#]*/, '')}\n${body}`;
    if (decodings(data).some(({ text }) => wholeField.test(text))) return true;
    return finder.rarity === 'word' && holds([finder], data);
  };
}
