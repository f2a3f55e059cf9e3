import { decodeText, encodingOf } from './files.ts';

/** Empty ones included. No spreadsheet has more. */
export const MAX_LINES = 1_048_576;

const LINE = /([^\r\n]*)(?:\r\n?|\n)?/y;
/** A quote opens only at the start of a cell, whatever the delimiter. */
const CSV_ROW = /([^"\r\n]*(?:(?:(?<=(?:^|[,;\t|\r\n]) *)(?:"[^"]*"){1,9999}|")[^"\r\n]*){0,99999})(?:\r\n?|\n)?/y;
const FILLED = /[^ \t",;|]/;
const NEXT_MARK = /[[\]{},"]/g;
const STRING_END = /["\\\n]/g;

/**
 * A file's punctuation: a character for each byte, which Node keeps outside the heap. Only UTF-16 and UTF-32 must be
 * decoded for that.
 */
export function undecoded(bytes: Buffer): string {
  const encoding = encodingOf(bytes.subarray(0, 4096));
  if (/^utf-(16|32)/i.test(encoding)) return decodeText(bytes, encoding);
  return bytes.toString('latin1', bytes.toString('hex', 0, 3) === 'efbbbf' ? 3 : 0);
}

/** Counts the rows that hold something, and all rows, until either passes its limit. In CSV, a cell may hold lines. */
export function countRows(text: string, most: number, isCsv: boolean): { filled: number; all: number } {
  const row = isCsv ? CSV_ROW : LINE;
  const count = { filled: 0, all: 0 };
  for (row.lastIndex = 0; row.lastIndex < text.length && count.filled <= most && count.all <= MAX_LINES; count.all++) {
    if (FILLED.test(row.exec(text)?.[1] ?? '')) count.filled++;
  }
  return count;
}

/** Gives `meet` each bracket and comma of JSON that is outside a string, until it returns false. */
function scanJson(text: string, start: number, meet: (mark: string) => boolean): void {
  for (NEXT_MARK.lastIndex = start; NEXT_MARK.test(text); ) {
    const mark = text.charAt(NEXT_MARK.lastIndex - 1);
    if (mark === '"') {
      STRING_END.lastIndex = NEXT_MARK.lastIndex;
      while (STRING_END.test(text) && text[STRING_END.lastIndex - 1] === '\\') STRING_END.lastIndex++;
      NEXT_MARK.lastIndex = STRING_END.lastIndex || text.length;
    } else if (!meet(mark)) return;
  }
}

const opens = (mark: string): boolean => mark === '[' || mark === '{';

/** Counts the items of the JSON list that opens at `start`, until they pass `most`. An empty list counts as one. */
export function countItems(text: string, start: number, most: number): number {
  let items = 1;
  let level = 0;
  scanJson(text, start, (mark) => {
    if (mark !== ',') level += opens(mark) ? 1 : -1;
    else if (level === 1) items++;
    return level > 0 && items <= most;
  });
  return items;
}

/** Counts the values of JSON at every depth, until they pass `most`. */
export function countValues(text: string, most: number): number {
  let values = 0;
  scanJson(text, 0, (mark) => mark === ']' || mark === '}' || ++values <= most);
  return values;
}

/** Counts the lines of JSON Lines or the records in JSON's outermost lists, and its depth, until either passes `most`. */
export function measureRecords(text: string, most: number): { records: number; depth: number } {
  const found = { records: 0, depth: 0 };
  const open = { levels: 0, lists: 0, record: Number.POSITIVE_INFINITY };
  scanJson(text, 0, (mark) => {
    if (opens(mark)) {
      const level = ++open.levels;
      found.depth = Math.max(found.depth, level);
      const isRecord = level < open.record && (level === 1 || open.lists > 0);
      if (isRecord) found.records++;
      if (isRecord && level > 1) open.record = level;
    } else if (mark !== ',' && open.levels-- === open.record) open.record = Number.POSITIVE_INFINITY;
    open.lists += Number(mark === '[') - Number(mark === ']');
    return found.records <= most && found.depth <= most;
  });
  return found;
}
