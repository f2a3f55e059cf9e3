import { posix } from 'node:path';
import { XmlElement } from '@rgrove/parse-xml';
import { unzipSync } from 'fflate';
import { below, localName, MAX_PART_MB, tooLarge, unpackPart } from '../../../util/office/workbook.ts';
import { damaged, XmlPart } from '../../../util/office/xml-part.ts';
import { Unreadable } from './passage.ts';

const MAX_PARTS = 50_000;

/** An encrypted file is in the container of the formats from before 2007. */
const OLD_CONTAINER = 'd0cf11e0';

/** The names of a document's XML files. It refuses one that says that they are over the limit together. */
export function xmlNames(bytes: Uint8Array): string[] {
  const mark = Buffer.from(bytes.subarray(0, 4)).toString('hex');
  if (mark === OLD_CONTAINER) {
    throw new Unreadable('it has a password, or is in a format from before 2007. Save a copy without either');
  }
  const names: string[] = [];
  let size = 0;
  try {
    unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (/\.(xml|rels)$/i.test(name) && names.push(name.replaceAll('\\', '/'))) size += originalSize;
        return false;
      },
    });
  } catch (error) {
    throw damaged(error);
  }
  if (size > MAX_PART_MB * 1e6 || names.length > MAX_PARTS) throw tooLarge();
  return names;
}

/** Unpacks a document's files, and counts what they really come to, whatever its directory says. */
export function partReader(bytes: Uint8Array): (path: string) => Uint8Array | undefined {
  let size = 0;
  return (path) => {
    const part = unpackPart(bytes, path);
    size += part?.length ?? 0;
    if (size > MAX_PART_MB * 1e6) throw tooLarge();
    return part;
  };
}

export const rootOf = (part: Uint8Array | undefined): XmlElement | undefined => part && new XmlPart(part).parse();

/** The files that one links to, each with its id and the last word of its type. */
export function linksOf(read: ReturnType<typeof partReader>, path: string) {
  const folder = posix.dirname(path);
  const links = below(rootOf(read(`${folder}/_rels/${posix.basename(path)}.rels`)), 'Relationship');
  return links
    .filter(({ attributes }) => attributes.TargetMode !== 'External')
    .map(({ attributes: { Id: id, Type = '', Target = '' } }) => ({
      id,
      type: posix.basename(Type),
      path: posix.resolve('/', folder, Target).slice(1),
    }));
}

export const childrenOf = (parent: XmlElement | undefined): XmlElement[] =>
  parent?.children.filter((child) => child instanceof XmlElement) ?? [];

/** The outermost elements of this name, at any depth. */
export const within = (parent: XmlElement | undefined, name: string): XmlElement[] =>
  childrenOf(parent).flatMap((child) => (localName(child.name) === name ? child : within(child, name)));

/** The text of Word's or of a drawing's markup: a paragraph or a table's row on each line. */
export function textIn(element: XmlElement | undefined): string {
  const inner = () => childrenOf(element).map(textIn).join('');
  switch (localName(element?.name ?? '')) {
    case 't':
      return element?.text ?? '';
    case 'br':
      return '\n';
    case 'tab':
      return ' ';
    case 'p':
      return `${inner()}\n`;
    case 'tr':
      return `${below(element, 'tc')
        .map((cell) => textIn(cell).replace(/\s+/g, ' ').trim())
        .join(' | ')}\n`;
    // It says again, for older programs, what stands beside it.
    case 'Fallback':
      return '';
    default:
      return inner();
  }
}
