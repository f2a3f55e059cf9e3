import { posix } from 'node:path';
import { XmlElement } from '@rgrove/parse-xml';
import { ErrandError, errorCode } from '../../core/errors.ts';
import { TOO_LARGE, unzipOne } from './unzip-one.ts';
import { damaged, XmlPart } from './xml-part.ts';

export const MAX_PART_MB = 100;

/** Writers differ in the prefixes that they give to names. */
export const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

export const isOn = (attribute: string | undefined): boolean => attribute === '1' || attribute === 'true';

/** The elements at the end of a path of names. */
export const below = (parent: XmlElement | undefined, ...path: string[]): XmlElement[] =>
  path.reduce(
    (parents, name) =>
      parents.flatMap(({ children }) =>
        children.filter((child): child is XmlElement => child instanceof XmlElement && localName(child.name) === name),
      ),
    parent ? [parent] : [],
  );

export const tooLarge = (): ErrandError =>
  new ErrandError('input', `it unpacks to more than the limit of ${MAX_PART_MB} MB`);

/** One file of an Office document's zip, within the limit. */
export function unpackPart(bytes: Uint8Array, path: string): Uint8Array | undefined {
  try {
    return unzipOne(bytes, path, MAX_PART_MB * 1e6);
  } catch (error) {
    throw errorCode(error) === TOO_LARGE ? tooLarge() : damaged(error);
  }
}

function readPart(bytes: Uint8Array, path: string | undefined): XmlPart | undefined {
  const part = path === undefined ? undefined : unpackPart(bytes, path);
  return part && new XmlPart(part);
}

export interface Workbook {
  sheets: { name: string; hidden: boolean; read(): XmlPart | undefined }[];
  readStrings(): XmlPart | undefined;
  styles: XmlElement | undefined;
  /** Its dates count from 1904, not from 1900. */
  from1904: boolean;
  /** A program wrote it that leaves its formulas for a spreadsheet to work out. */
  uncomputed: boolean;
}

export function openWorkbook(bytes: Uint8Array): Workbook {
  const book = readPart(bytes, 'xl/workbook.xml')?.parse();
  if (!book) throw new ErrandError('input', 'it is a zip file, but no .xlsx workbook. Save it as .xlsx or CSV');
  const links = below(readPart(bytes, 'xl/_rels/workbook.xml.rels')?.parse(), 'Relationship').map(
    (link) => link.attributes,
  );
  const linked = (fits: (link: Record<string, string>) => unknown) => {
    const target = links.find(fits)?.Target;
    return readPart(bytes, target && posix.resolve('/xl', target).slice(1));
  };
  const sheets = below(book, 'sheets', 'sheet').map(({ attributes }) => {
    const id = Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1];
    const { name = '', state = 'visible' } = attributes;
    return { name, hidden: state !== 'visible', read: () => linked(({ Id }) => Id === id) };
  });
  const { fullCalcOnLoad, calcCompleted = '1' } = below(book, 'calcPr')[0]?.attributes ?? {};
  return {
    sheets,
    readStrings: () => linked(({ Type }) => Type?.endsWith('/sharedStrings')),
    styles: linked(({ Type }) => Type?.endsWith('/styles'))?.parse(),
    from1904: isOn(below(book, 'workbookPr')[0]?.attributes.date1904),
    uncomputed: isOn(fullCalcOnLoad) || !isOn(calcCompleted),
  };
}
