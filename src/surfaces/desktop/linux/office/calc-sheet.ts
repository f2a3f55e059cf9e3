import { areaOf, bottomOf, rightOf } from '../../../../core/geometry.ts';
import type { Bounds } from '../../../../core/screen.ts';
import { type Band, type Cell, type CellPlace, parseAddress, type Sheet } from '../../sheet/sheet.ts';
import type { Accessible } from '../accessible.ts';
import { scrollBarsBeside } from './scroll-bars.ts';

const MAX_BANDS = 200;
/** Frozen rows and columns are left out of a scroll bar's range, and cannot be more than fit in a window. */
const MAX_FROZEN: CellPlace = { row: 60, column: 15 };

/** The sheet that a LibreOffice Calc window shows. */
export class CalcSheet implements Sheet {
  cursor: Sheet['cursor'];
  entry: Sheet['entry'];
  editor: Sheet['editor'];
  private readonly table: Accessible;
  private readonly siblings: Accessible[];
  private readonly toDesktop: (extents: Bounds) => Bounds;

  /** `siblings` are those of the table's document. */
  constructor(table: Accessible, siblings: Accessible[], toDesktop: (extents: Bounds) => Bounds) {
    this.table = table;
    this.siblings = siblings;
    this.toDesktop = toDesktop;
  }

  /** `holder` is what the document has beside its table: while a cell is edited, a panel that is named after it. */
  async noteEditor(holder: Accessible): Promise<boolean> {
    const address = (await holder.name()).match(/\b[A-Z]{1,3}\d+$/)?.[0];
    const paragraph = address && (await holder.child(0));
    if (!paragraph || !(await paragraph.states())('editable')) return false;
    this.editor = { handle: paragraph.handle, address };
    return true;
  }

  async inView(): Promise<{ rows: Band[]; columns: Band[] }> {
    const box = await this.table.extents();
    if (!box) return { rows: [], columns: [] };
    const [rows, columns] = await Promise.all([this.bands(box, 'row'), this.bands(box, 'column')]);
    return { rows, columns };
  }

  /** A scroll bar reaches one view past the data, or past the view if that lies further on. */
  async extent(shown: CellPlace): ReturnType<Sheet['extent']> {
    const { vertical, horizontal, isSplit } = await scrollBarsBeside(this.siblings);
    if (!vertical || !horizontal) return undefined;
    const last = { row: vertical.most - shown.row, column: horizontal.most - shown.column };
    const frozen = isSplit ? MAX_FROZEN : { row: 0, column: 0 };
    const [rows = 0, columns = 0] = await Promise.all(
      ['NRows', 'NColumns'].map((name) => this.table.property<number>('Table', name)),
    );
    // At the sheet's edge, the bar has no room to reach further.
    const limit = (end: number, most: number, count: number) => (Math.max(end, most) >= count ? count - 1 : end);
    return {
      last,
      limit: {
        row: limit(last.row + frozen.row, vertical.most, rows),
        column: limit(last.column + frozen.column, horizontal.most, columns),
      },
    };
  }

  async cell({ row, column }: CellPlace): Promise<Cell | undefined> {
    const cell = await this.table.cellAt(row, column);
    if (!cell) return undefined;
    const [text = '', is, extents] = await Promise.all([cell.text(), cell.states(), cell.extents()]);
    const bounds = extents && areaOf(extents) > 0 ? this.toDesktop(extents) : undefined;
    return { handle: cell.handle, text, focused: is('focused'), bounds };
  }

  texts(row: number, columns: number[]): Promise<string[]> {
    return Promise.all(columns.map(async (column) => (await (await this.table.cellAt(row, column))?.text()) ?? ''));
  }

  /** Steps from cell to cell by their boxes, which skips what is hidden. The far edge has the fewest merged cells. */
  private async bands(box: Bounds, kind: keyof CellPlace): Promise<Band[]> {
    const isRow = kind === 'row';
    const end = isRow ? bottomOf(box) : rightOf(box);
    const bands: Band[] = [];
    for (let at = (isRow ? box.y : box.x) + 1; at < end && bands.length < MAX_BANDS; ) {
      const cell = await (isRow ? this.table.childAt(rightOf(box) - 2, at) : this.table.childAt(at, bottomOf(box) - 2));
      const [name, extents] = await Promise.all([cell?.name(), cell?.extents()]);
      const index = parseAddress(name)?.[kind];
      if (index === undefined || !extents) break;
      const { x, y, width, height } = this.toDesktop(extents);
      if (index !== bands.at(-1)?.index) bands.push({ index, start: isRow ? y : x, size: isRow ? height : width });
      at = Math.max(at, isRow ? bottomOf(extents) : rightOf(extents)) + 1;
    }
    return bands.sort((a, b) => a.index - b.index);
  }
}
