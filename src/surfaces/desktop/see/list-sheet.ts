import type { Bounds } from '../../../core/screen.ts';
import { shorten } from '../../../util/text.ts';
import type { Widget } from '../backend.ts';
import { addressOf, type Band, type CellPlace, columnName, parseAddress, type Sheet } from '../sheet/sheet.ts';
import type { Listed } from './list-widgets.ts';

/** With Calc's menus and toolbars, this many tokens of cells keep a screen within 1,200. */
const GRID_TOKENS = 390;
/** Cells are cut to the first of these lengths at which a few rows fit. */
const CELL_LENGTHS = [60, 30, 16, 8];
const LEAST_ROWS = 3;
const ROWS_AT_ONCE = 6;

/** An estimate: figures go three to a token, and letters five. */
const tokensOf = (texts: string[]): number =>
  texts.join(' | ').match(/ (?=\d)|\d{1,3}|[A-Za-z]{1,5}|\S/gu)?.length ?? 0;

export const cellKey = (table: Widget, place: CellPlace): string => `${table.key}!${addressOf(place)}`;

function gridText(name: string, box: Bounds | undefined, joins: boolean): Listed {
  const widget: Widget = { key: '', handle: '', role: 'text', name, states: [], children: [] };
  return { widget, kind: 'text', box, inBar: false, join: joins ? 'cell' : 'none' };
}

async function cellControls(table: Widget, sheet: Sheet, places: CellPlace[]): Promise<Listed[]> {
  const distinct = [...new Map(places.map((place) => [addressOf(place), place]))];
  const controls = distinct.map(async ([name, place]): Promise<Listed[]> => {
    const cell = await sheet.cell(place);
    if (!cell) return [];
    const { handle, bounds } = cell;
    const focused = cell.focused || sheet.editor?.address === name;
    const value = (focused || name === sheet.cursor ? sheet.entry : undefined) ?? cell.text;
    const widget: Widget = {
      ...{ key: cellKey(table, place), handle, role: 'cell', name, value, bounds, editable: true, children: [] },
      states: focused ? ['focused'] : [],
      cell: { sheet, place },
    };
    return [{ widget, kind: 'control', box: bounds, inBar: false, join: 'none' }];
  });
  return (await Promise.all(controls)).flat();
}

type Line = [row: number, texts: string[]];

const usedColumns = (lines: Line[]): number[] =>
  (lines[0]?.[1] ?? []).flatMap((_, at) => (lines.some(([, texts]) => texts[at]) ? at : []));

function costOf(lines: Line[], length: number): number {
  const kept = usedColumns(lines);
  const printed = lines
    .filter(([, texts]) => texts.some(Boolean))
    .map(([row, texts]) => [`${row}`, ...kept.map((at) => shorten(texts[at] ?? '', length))]);
  return printed.reduce((sum, line) => sum + tokensOf(line) + 1, 2 * kept.length);
}

/** The rows that must be shown, and then those in view from the top, as far as they fit. */
async function readRows(sheet: Sheet, needed: number[], inView: Band[], columns: number[]) {
  const read = async (row: number): Promise<Line> => [row, await sheet.texts(row, columns)];
  const first = inView.slice(0, LEAST_ROWS).map(({ index }) => index);
  const rows = new Map(await Promise.all([...new Set([...needed, ...first])].map(read)));
  const length = CELL_LENGTHS.find((most) => costOf([...rows], most) <= GRID_TOKENS) ?? Math.min(...CELL_LENGTHS);
  let count = first.length;
  reading: while (count < inView.length) {
    const batch = inView.slice(count, count + ROWS_AT_ONCE);
    for (const line of await Promise.all(batch.map(({ index }) => read(index)))) {
      if (!rows.has(line[0]) && costOf([...rows, line], length) > GRID_TOKENS) break reading;
      rows.set(...line);
      count++;
    }
  }
  const filled = [...rows]
    .filter(([, texts]) => texts.some(Boolean))
    .map(([row, texts]): Line => [row, texts.map((text) => shorten(text, length))])
    .sort(([a], [b]) => a - b);
  // Rows that were not read must not pass for empty ones.
  const readTo = inView[count - 1]?.index ?? 0;
  const isKnown = (row: number) => rows.has(row) || (row >= (inView[0]?.index ?? 0) && row <= readTo);
  const skipsBefore = (at: number): boolean => {
    for (let row = (filled[at - 1]?.[0] ?? -1) + 1; row < (filled[at]?.[0] ?? 0); row++) if (!isKnown(row)) return true;
    return false;
  };
  return { filled, skipsBefore, count, kept: usedColumns(filled) };
}

/**
 * A sheet as lines of text under the letters of their columns, without empty rows and columns. Only the cell cursor
 * and the cells that calls have `named` are controls. The first row, which mostly has the headings, is always shown.
 */
export async function listSheet(area: Listed, sheet: Sheet, named: CellPlace[]): Promise<Listed[]> {
  const view = await sheet.inView();
  const [top, bottom, right] = [view.rows[0], view.rows.at(-1), view.columns.at(-1)];
  if (!top || !bottom || !right) return [area];
  const cursor = parseAddress(sheet.cursor);
  const places = [...(cursor ? [cursor] : []), ...named];
  const [controls, extent, next] = await Promise.all([
    cellControls(area.widget, sheet, places),
    sheet.extent({ row: view.rows.length, column: view.columns.length }),
    sheet.texts(
      bottom.index + 1,
      view.columns.map(({ index }) => index),
    ),
  ]);
  const columns = [...new Set([0, ...view.columns.map(({ index }) => index), ...places.map(({ column }) => column)])];
  columns.sort((a, b) => a - b);
  const needed = [0, ...places.map(({ row }) => row)];
  const { filled, skipsBefore, count, kept } = await readRows(sheet, needed, view.rows, columns);

  const lastListed = view.rows[count - 1]?.index ?? top.index;
  const page = lastListed - top.index + 1;
  const lastRow = Math.max(extent?.last.row ?? 0, bottom.index + 1);
  const goesOn = count < view.rows.length || lastRow > bottom.index + 1 || next.some(Boolean) || !extent;
  const beyond = { above: top.index / page, below: goesOn ? (lastRow - lastListed) / page : 0 };

  const boxOf = (row: number, column: number | undefined): Bounds | undefined => {
    const [down, across] = [
      view.rows.find(({ index }) => index === row),
      view.columns.find(({ index }) => index === column),
    ];
    return down && across && { x: across.start, y: down.start, width: across.size, height: down.size };
  };
  const isWider = (extent?.last.column ?? 0) > right.index + 1 || kept.includes(columns.indexOf(right.index));
  const letters = ['Row', ...kept.map((at) => columnName(columns[at] ?? 0)), ...(isWider ? ['…'] : [])];
  return [
    { ...area, widget: { ...area.widget, beyond } },
    ...(filled.length > 0 ? letters.map((letter, at) => gridText(letter, undefined, at > 0)) : []),
    ...filled.flatMap(([row, texts], line) => [
      ...(skipsBefore(line) ? [gridText('(rows not shown)', undefined, false)] : []),
      gridText(String(row + 1), undefined, false),
      ...kept.map((at) => gridText(texts[at] ?? '', boxOf(row, columns[at]), true)),
    ]),
    ...controls,
  ];
}
