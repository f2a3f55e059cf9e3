import { parseXml, type XmlElement } from '@rgrove/parse-xml';
import { ErrandError, errorText } from '../../core/errors.ts';
import { decodeText, encodingOf } from '../files.ts';

export const damaged = (error: unknown): ErrandError =>
  new ErrandError('input', `it is damaged (${errorText(error).split('\n')[0]})`);

export type Span = [from: number, to: number];

/** A file of a workbook. As one tree a large sheet would take gigabytes, so its elements are parsed one at a time. */
export class XmlPart {
  /** A character for each byte, which Node keeps outside the heap. */
  readonly raw: string;
  private readonly bytes: Buffer;

  constructor(bytes: Uint8Array) {
    // A workbook's XML is in UTF-8 or UTF-16.
    const isWide = /^utf-16/i.test(encodingOf(bytes.subarray(0, 64)));
    this.bytes = isWide ? Buffer.from(decodeText(bytes)) : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    this.raw = this.bytes.toString('latin1');
  }

  /** Where each element of this name stands. It must be one that does not nest. */
  *spans(name: string): Generator<Span, undefined> {
    const opening = new RegExp(`<((?:\\w+:)?${name})(?=[\\s/>])[^>]*>`, 'g');
    for (let found = opening.exec(this.raw); found; found = opening.exec(this.raw)) {
      if (!found[0].endsWith('/>')) {
        const closing = this.raw.indexOf(`</${found[1]}>`, opening.lastIndex);
        if (closing < 0) throw damaged(`a ${name} is never closed`);
        opening.lastIndex = this.raw.indexOf('>', closing) + 1;
      }
      yield [found.index, opening.lastIndex];
    }
  }

  /** By default, the root. */
  parse([from, to]: Span = [0, this.bytes.length]): XmlElement | undefined {
    try {
      return parseXml(decodeText(this.bytes.subarray(from, to), 'utf-8')).root ?? undefined;
    } catch (error) {
      throw damaged(error);
    }
  }
}
