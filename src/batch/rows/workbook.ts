import { posix } from 'node:path';
import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { unzipSync } from 'fflate';
import { ErrandError, errorText } from '../../core/errors.ts';
import { decodeText } from '../../core/files.ts';

const MAX_PART_MB = 100;

/** Writers differ in the prefixes that they give to names. */
const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** The elements at the end of a path of names. */
export const below = (parent: XmlElement | undefined, ...path: string[]): XmlElement[] =>
  path.reduce(
    (parents, name) =>
      parents.flatMap(({ children }) =>
        children.filter((child): child is XmlElement => child instanceof XmlElement && localName(child.name) === name),
      ),
    parent ? [parent] : [],
  );

function readPart(bytes: Uint8Array, path: string | undefined): XmlElement | undefined {
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    if (name.replaceAll('\\', '/').toLowerCase() !== path?.toLowerCase()) return false;
    if (originalSize <= MAX_PART_MB * 1e6) return true;
    throw new ErrandError('input', `it unpacks to more than the limit of ${MAX_PART_MB} MB`);
  };
  try {
    const [part] = Object.values(unzipSync(bytes, { filter }));
    return (part && parseXml(decodeText(part)).root) ?? undefined;
  } catch (error) {
    if (error instanceof ErrandError) throw error;
    throw new ErrandError('input', `it is damaged (${errorText(error).split('\n')[0]})`);
  }
}

export interface Workbook {
  sheets: { name: string; hidden: boolean; read(): XmlElement | undefined }[];
  strings: XmlElement | undefined;
  styles: XmlElement | undefined;
  /** Its dates count from 1904, not from 1900. */
  from1904: boolean;
}

export function openWorkbook(bytes: Uint8Array): Workbook {
  const book = readPart(bytes, 'xl/workbook.xml');
  if (!book) throw new ErrandError('input', 'it is a zip file, but no .xlsx workbook. Save it as .xlsx or CSV');
  const links = below(readPart(bytes, 'xl/_rels/workbook.xml.rels'), 'Relationship').map((link) => link.attributes);
  const linked = (fits: (link: Record<string, string>) => unknown) => {
    const target = links.find(fits)?.Target;
    return readPart(bytes, target && posix.resolve('/xl', target).slice(1));
  };
  const sheets = below(book, 'sheets', 'sheet').map(({ attributes }) => {
    const id = Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1];
    const { name = '', state = 'visible' } = attributes;
    return { name, hidden: state !== 'visible', read: () => linked(({ Id }) => Id === id) };
  });
  return {
    sheets,
    strings: linked(({ Type }) => Type?.endsWith('/sharedStrings')),
    styles: linked(({ Type }) => Type?.endsWith('/styles')),
    from1904: /^(1|true)$/.test(below(book, 'workbookPr')[0]?.attributes.date1904 ?? ''),
  };
}
