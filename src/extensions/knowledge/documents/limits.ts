import { whole } from '../../../core/figures.ts';
import { countRows, MAX_LINES, measureRecords, undecoded } from '../../../util/measure-text.ts';
import { Unreadable } from './passage.ts';

const MAX_DEPTH = 100;
const MAX_PASSAGES = 500_000;

export function limitDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new Unreadable(`it is nested over the limit of ${MAX_DEPTH} deep`);
}

export function limitPassages(count: number): void {
  if (count <= MAX_PASSAGES) return;
  throw new Unreadable(`it has more than the limit of ${whole(MAX_PASSAGES)} rows, records or sections. Split it`);
}

/** Counting takes a small part of the time and memory that reading does. */
export function refuseOversized(path: string, bytes: Buffer): void {
  if (/\.[ct]sv$/i.test(path)) {
    const { filled, all } = countRows(undecoded(bytes), MAX_PASSAGES + 1, true);
    limitPassages(filled - 1);
    if (all > MAX_LINES) throw new Unreadable(`it has more than the limit of ${whole(MAX_LINES)} lines. Split it`);
  } else if (/\.(json[lc]?|ndjson)$/i.test(path)) {
    const { records, depth } = measureRecords(undecoded(bytes), MAX_PASSAGES);
    // The innermost list or object is a part of its record.
    limitDepth(depth - 2);
    limitPassages(records);
  } else if (/\.(mdx?|markdown|x?html?)$/i.test(path)) {
    const text = undecoded(bytes);
    const heading = /html?$/i.test(path) ? /<h[1-6][\s>]/gi : /^#{1,6} /gm;
    for (let count = 1; heading.test(text); count++) limitPassages(count);
  }
}
