import { withoutFence } from './text.ts';

const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/.source;

const outsideStrings = (text: string, pattern: RegExp, change: (found: string) => string): string =>
  text.replace(new RegExp(`(${STRING})|${pattern.source}`, 'g'), (found, kept) => kept ?? change(found));

const blank = (found: string): string => found.replace(/./g, ' ');

/** JSON as editors let it be written: with comments and trailing commas. A fault stays at its line and column. */
export const strictJson = (source: string): string =>
  outsideStrings(outsideStrings(withoutFence(source), /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/, blank), /,(?=\s*[\]}])/, blank);

/** Python writes a missing number as NaN. */
export const withoutNaN = (source: string): string => outsideStrings(source, /\bNaN\b/, () => 'null');
