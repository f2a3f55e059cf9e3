import { strToU8, zipSync } from 'fflate';
import type { Row } from '../../core/events.ts';
import { shorten } from '../../util/text.ts';

const MAX_CELL_CHARACTERS = 32_767;
/** So that the same results give the same bytes. */
const UNDATED = new Date(2000, 0);
const FORMATS = 'http://schemas.openxmlformats.org';
const TYPES = 'application/vnd.openxmlformats';
const MAIN = `xmlns="${FORMATS}/spreadsheetml/2006/main"`;
const LINKS = `${FORMATS}/officeDocument/2006/relationships`;

const link = (type: string, target: string): string =>
  `<Relationships xmlns="${FORMATS}/package/2006/relationships"><Relationship Id="r1" Type="${LINKS}/${type}" Target="${target}"/></Relationships>`;

const part = (name: string, type: string): string =>
  `<Override PartName="/xl/${name}" ContentType="${TYPES}-officedocument.spreadsheetml.${type}+xml"/>`;

const FRAME = {
  '[Content_Types].xml': `<Types xmlns="${FORMATS}/package/2006/content-types"><Default Extension="rels" ContentType="${TYPES}-package.relationships+xml"/>${part('workbook.xml', 'sheet.main')}${part('worksheets/sheet1.xml', 'worksheet')}</Types>`,
  '_rels/.rels': link('officeDocument', 'xl/workbook.xml'),
  'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${LINKS}"><sheets><sheet name="Results" sheetId="1" r:id="r1"/></sheets></workbook>`,
  'xl/_rels/workbook.xml.rels': link('worksheet', 'worksheets/sheet1.xml'),
};

const escaped = (text: string): string =>
  text
    .replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`)
    .replace(
      /(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]|_(?=x[\da-f]{4}_)/giu,
      (mark) => `_x${mark.charCodeAt(0).toString(16).padStart(4, '0')}_`,
    );

const lettersOf = (column: number): string =>
  column < 0 ? '' : lettersOf(Math.floor(column / 26) - 1) + String.fromCharCode(65 + (column % 26));

function printCell(cell: Row[string], place: string): string {
  if (cell === null || cell === '') return '';
  if (typeof cell === 'number') return `<c r="${place}"><v>${cell}</v></c>`;
  const text = escaped(shorten(String(cell), MAX_CELL_CHARACTERS));
  return `<c r="${place}" t="inlineStr"><is><t xml:space="preserve">${text}</t></is></c>`;
}

/** A workbook of one sheet. Text is stored as text, so it keeps its zeros and is never run. */
export function printXlsx(table: Row[string][][]): Uint8Array {
  const rows = table.map((cells, index) => {
    const printed = cells.map((cell, column) => printCell(cell, lettersOf(column) + (index + 1)));
    return `<row r="${index + 1}">${printed.join('')}</row>`;
  });
  const sheet = `<worksheet ${MAIN}><sheetData>${rows.join('')}</sheetData></worksheet>`;
  const parts = Object.entries({ ...FRAME, 'xl/worksheets/sheet1.xml': sheet });
  const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
  return zipSync(Object.fromEntries(parts.map(([name, xml]) => [name, strToU8(declaration + xml)])), {
    level: 1,
    mtime: UNDATED,
  });
}
