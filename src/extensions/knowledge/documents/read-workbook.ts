import { cellReader } from '../../../util/office/cell-text.ts';
import { filledRows, gridOf, NO_VALUE } from '../../../util/office/sheet-grid.ts';
import { MAX_PART_MB, openWorkbook, tooLarge } from '../../../util/office/workbook.ts';
import { plural } from '../../../util/text.ts';
import { limitPassages } from './limits.ts';
import { xmlNames } from './office-parts.ts';
import type { Passage } from './passage.ts';
import { readRows } from './read-csv.ts';

/** Each visible sheet as a table, with its cells as a spreadsheet shows them. */
export function readWorkbook(bytes: Uint8Array, warn: (fault: string) => void): Passage[] {
  xmlNames(bytes);
  const book = openWorkbook(bytes);
  const textOf = cellReader(book);
  let [size, count] = [0, 0];
  return book.sheets.flatMap(({ name, hidden, read }) => {
    if (hidden) warn(`the hidden sheet "${name}" is left out`);
    const sheet = hidden ? undefined : read();
    if (!sheet) return [];
    size += sheet.raw.length;
    if (size > MAX_PART_MB * 1e6) throw tooLarge();
    for (const _ of filledRows(sheet)) limitPassages(count++);
    const { grid } = gridOf(sheet, textOf);
    const unknown = grid.reduce((sum, row) => sum + row.filter((cell) => cell === NO_VALUE).length, 0);
    if (unknown > 0)
      warn(`sheet "${name}" has ${plural(unknown, 'formula')} with no value. Save it with a spreadsheet`);
    const rows = grid.map((row) => row.map((cell) => cell.trim()));
    return readRows(rows).map(({ text, place }) => ({ title: name, text, place: `sheet ${name}, ${place}` }));
  });
}
