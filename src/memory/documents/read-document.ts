import { isUtf8 } from 'node:buffer';
import { extname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { runInNewContext } from 'node:vm';
import { errorCode } from '../../core/errors.ts';
import { decodeText } from '../../core/files.ts';
import { MAX_SECONDS, type Passage, passagesOf, tooSlow, Unreadable } from './passage.ts';
import { readJson } from './read-json.ts';
import { readMarkdown } from './read-markdown.ts';

export const FORMAT_NAMES = 'PDF, Markdown, text, HTML, CSV or JSON';

type Reader = (bytes: Uint8Array, warn: (fault: string) => void, signal?: AbortSignal) => Promise<Passage[]>;

function textOf(bytes: Uint8Array): string {
  // Some Windows programs end a file with Ctrl-Z.
  const text = stripVTControlCharacters(decodeText(bytes)).replaceAll('\x1a', '');
  const start = text.slice(0, 4096);
  if ((start.match(/[^\P{Cc}\s]/gu)?.length ?? 0) > start.length / 20) throw new Unreadable('it is not a text file');
  return text.replaceAll('\ufeff', '');
}

/** A page that is not in Unicode names its encoding itself. */
function htmlOf(bytes: Uint8Array): string {
  const text = textOf(bytes);
  const declared = /<meta[^<>]*charset=["']?([\w-]+)/i.exec(text.slice(0, 2048))?.[1];
  if (!declared || /^utf|8859-1$|1252/i.test(declared) || isUtf8(bytes) || bytes.includes(0)) return text;
  try {
    return new TextDecoder(declared).decode(bytes);
  } catch {
    return text;
  }
}

/** A parser cannot be interrupted from outside, but a script's time limit ends it wherever it is. */
function bounded(parse: (text: string) => Passage[], text: string): Passage[] {
  try {
    return runInNewContext('parse(text)', { parse, text }, { timeout: MAX_SECONDS * 1000 });
  } catch (error) {
    if (errorCode(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw tooSlow();
    throw error instanceof RangeError ? new Unreadable('it is nested too deep') : error;
  }
}

const READERS: [extensions: RegExp, read: Reader][] = [
  [/^\.pdf$/, async (...args) => (await import('./read-pdf.ts')).readPdf(...args)],
  [/^\.(mdx?|markdown)$/, async (bytes) => bounded(readMarkdown, textOf(bytes))],
  [/^\.(txt|text|rst)$/, async (bytes) => passagesOf(textOf(bytes))],
  [/^\.x?html?$/, async (bytes) => bounded((await import('./read-html.ts')).readHtml, htmlOf(bytes))],
  [/^\.[ct]sv$/, async (bytes) => bounded((await import('./read-csv.ts')).readCsv, textOf(bytes))],
  [/^\.(json[lc]?|ndjson)$/, async (bytes) => bounded(readJson, textOf(bytes))],
];

/** Undefined for a file of a kind that is not read. A reader throws `Unreadable`. */
export const readerFor = (path: string): Reader | undefined =>
  READERS.find(([extensions]) => extensions.test(extname(path).toLowerCase()))?.[1];
