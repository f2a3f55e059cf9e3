import type { Row } from '../../core/events.ts';
import { shorten } from '../../util/text.ts';

const MAX_CELL_CHARACTERS = 32_767;

/** What the writer would drop, and what a spreadsheet would take for an escape. */
const NEEDS_ESCAPE = /(?![\t\n])[\p{Cc}\p{Cs}\ufffd-\uffff]|_(?=x[\da-f]{4}_)/giu;

const escapeCharacter = (mark: string): string => `_x${mark.charCodeAt(0).toString(16).padStart(4, '0')}_`;

function storedValue(cell: Row[string]): string | number | null {
  if (cell === null || typeof cell === 'number') return cell;
  const text = shorten(String(cell), MAX_CELL_CHARACTERS).replace(NEEDS_ESCAPE, escapeCharacter);
  // The writer keeps its texts as the keys of a plain object, so "constructor" would break the workbook.
  return text in {} ? text.replace(/./, escapeCharacter) : text || null;
}

/** A workbook of one sheet. Text is stored as text, so it keeps its zeros and is never run. */
export async function printXlsx(table: Row[string][][]): Promise<Uint8Array> {
  const { default: writeXlsxFile } = await import('write-excel-file/node');
  const rows = table.map((cells) => cells.map(storedValue));
  return writeXlsxFile(rows, { sheet: 'Results' }).toBuffer();
}
