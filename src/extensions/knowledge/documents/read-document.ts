import { extname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { decodeText } from '../../../util/files.ts';
import { type Passage, passagesOf, Unreadable } from './passage.ts';
import { readJson } from './read-json.ts';
import { readMarkdown } from './read-markdown.ts';

export const FORMAT_NAMES = 'PDF, Word, Excel, PowerPoint, Markdown, text, HTML, CSV or JSON';

type Reader = (bytes: Uint8Array, warn: (fault: string) => void) => Promise<Passage[]>;

function textOf(bytes: Uint8Array): string {
  // Some Windows programs end a file with Ctrl-Z.
  const text = stripVTControlCharacters(decodeText(bytes)).replaceAll('\x1a', '');
  const start = text.slice(0, 4096);
  if ((start.match(/[^\P{Cc}\s]/gu)?.length ?? 0) > start.length / 20) throw new Unreadable('it is not a text file');
  return text.replaceAll('\ufeff', '');
}

const READERS: [extensions: RegExp, read: Reader][] = [
  [/^\.pdf$/, async (...args) => (await import('./read-pdf.ts')).readPdf(...args)],
  [/^\.do[ct][xm]$/, async (bytes) => (await import('./read-word.ts')).readWord(bytes)],
  [/^\.xl[st][xm]$/, async (...args) => (await import('./read-workbook.ts')).readWorkbook(...args)],
  [/^\.p(pt|ps|ot)[xm]$/, async (...args) => (await import('./read-slides.ts')).readSlides(...args)],
  [/^\.(mdx?|markdown)$/, async (bytes) => readMarkdown(textOf(bytes))],
  [/^\.(txt|text|rst)$/, async (bytes) => passagesOf(textOf(bytes))],
  [/^\.x?html?$/, async (bytes) => (await import('./read-html.ts')).readHtml(textOf(bytes))],
  [/^\.[ct]sv$/, async (bytes) => (await import('./read-csv.ts')).readCsv(textOf(bytes))],
  [/^\.(json[lc]?|ndjson)$/, async (bytes) => readJson(textOf(bytes))],
];

const CONVERTIBLE: [extensions: RegExp, to: string][] = [
  [/\.(doc|odt|rtf|pages)$/i, '.docx'],
  [/\.(xlsb?|ods|numbers)$/i, '.xlsx'],
  [/\.(pp[ts]|odp)$/i, '.pptx'],
];

/** Why a file has no reader, as the end of a sentence. */
export function whyUnread(path: string): string {
  const to = CONVERTIBLE.find(([extensions]) => extensions.test(path))?.[1];
  return to ? `${extname(path)} files are not read. Save it as ${to}` : `it is not a ${FORMAT_NAMES} file`;
}

/** Goes before a file's hash. It changes when a reader learns to find more, so that such files are read again. */
export const editionOf = (path: string): string => (/\.pdf$/i.test(path) ? '2:' : '');

/** Undefined for a file of a kind that is not read. A reader throws `Unreadable`. */
export const readerFor = (path: string): Reader | undefined =>
  READERS.find(([extensions]) => extensions.test(extname(path).toLowerCase()))?.[1];
