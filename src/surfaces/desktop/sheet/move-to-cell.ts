import { centreOf } from '../../../core/geometry.ts';
import { holds } from '../../../core/screen.ts';
import { pressChord } from '../act/keyboard.ts';
import { MAX_NOTCHES, MAX_TURNS, scrollAt, wheelPoint } from '../act/scroll.ts';
import type { Desktop } from '../desktop.ts';
import { fault } from '../faults.ts';
import type { Listed } from '../see/list-widgets.ts';
import { addressOf, type Band, type CellPlace, type Sheet } from './sheet.ts';

const ARRIVAL_MS = 3000;
const ROWS_PER_NOTCH = 3;

/** The sheet as it was last seen. */
export function sheetOf({ snapshot }: Desktop): { area: Listed; sheet: Sheet } | undefined {
  const area = snapshot.listed.find(({ widget }) => widget.sheet);
  return area?.widget.sheet && { area, sheet: area.widget.sheet };
}

export const cellOn = ({ snapshot }: Desktop, place: CellPlace): Listed | undefined =>
  snapshot.listed.find(({ widget }) => widget.cell && widget.name === addressOf(place));

/** Puts the cell cursor on a cell, with nothing else selected, and gives the cell as it is then. */
export async function moveToCell(desktop: Desktop, sheet: Sheet, place: CellPlace): Promise<Listed> {
  const address = addressOf(place);
  if (sheet.editor) throw fault('cell-open', { address: sheet.editor.address });
  const focus = async (row: number) => {
    const cell = await sheet.cell({ ...place, row });
    return cell !== undefined && desktop.backend.access.focus(cell.handle);
  };
  const arrives = () => desktop.poll(ARRIVAL_MS, async () => (await sheet.cell(place))?.focused);
  /** Only a key makes Calc scroll to its cursor and drop the selection, so the last step is taken by one. */
  const stepsFrom = async (row: number) => {
    if (row < 0 || !(await focus(row))) return false;
    await pressChord(desktop, { modifiers: [], key: row > place.row ? 'ArrowUp' : 'ArrowDown' });
    return arrives();
  };
  // No key is sent until the grid has the keyboard. One passes over a cell that is hidden, and veers off a merged one.
  const hasKeyboard = (await focus(place.row)) && (await arrives());
  if (!hasKeyboard || !((await stepsFrom(place.row - 1)) || (await stepsFrom(place.row + 1)))) {
    throw fault('cell-unreachable', { address });
  }
  desktop.nameCell(place);
  const shown = await desktop.poll(ARRIVAL_MS, async () => {
    await desktop.refresh();
    const cursor = sheetOf(desktop)?.sheet.cursor;
    // The formula bar follows the cursor a moment later. A cell that has a name shows that in place of its address.
    return (cursor === address || !/^[A-Z]+\d+(?::|$)/.test(cursor ?? '')) && cellOn(desktop, place);
  });
  if (!shown) throw fault('cell-unreachable', { address });
  return shown;
}

/** How far an index lies outside the bands that are wholly in view. */
const distance = (index: number, bands: Band[]): number =>
  Math.min(0, index - (bands[0]?.index ?? index)) + Math.max(0, index - (bands.at(-2)?.index ?? index));

/** Brings a cell into view with the wheel, which leaves the selection as it is. */
export async function scrollToCell(desktop: Desktop, place: CellPlace): Promise<void> {
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const { area, sheet } = sheetOf(desktop) ?? {};
    const box = cellOn(desktop, place)?.box;
    if (!area?.box || !sheet || (box && holds(area.box, centreOf(box)))) return;
    const { rows, columns } = await sheet.inView();
    const [down, across] = [distance(place.row, rows), distance(place.column, columns)];
    if (down === 0 && across === 0) return;
    const direction = down ? (down < 0 ? 'up' : 'down') : across < 0 ? 'left' : 'right';
    const notches = Math.ceil(down ? Math.abs(down) / ROWS_PER_NOTCH : Math.abs(across));
    await scrollAt(desktop, wheelPoint(desktop, area.box), direction, Math.min(MAX_NOTCHES, notches));
  }
}
