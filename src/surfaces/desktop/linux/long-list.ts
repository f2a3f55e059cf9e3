import type { Bounds } from '../../../core/screen.ts';
import { READING_MS, type Widget } from '../backend.ts';
import type { Accessible } from './accessible.ts';

const SHORT_LIST = 100;
const MAX_IN_VIEW = 1500;
const BATCH = 250;
const PROBES_DOWN = 12;

const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, at) => from + at);

const columnsOf = async (list: Accessible): Promise<number> =>
  Math.max(1, (await list.property<number>('Table', 'NColumns')) ?? 1);

/** The children worth reading: all of a short list; of a long one, its headers and those that lie under its box. */
export async function rowsInView(list: Accessible, box: Bounds | undefined, count: number) {
  if (count <= SHORT_LIST) return { indexes: range(0, count), long: false };
  const probes = range(0, box ? PROBES_DOWN + 1 : 0).map(async (step) => {
    if (!box) return [];
    const y = box.y + 3 + Math.floor(((box.height - 6) * step) / PROBES_DOWN);
    const hit = await list.childAt(box.x + Math.min(40, box.width >> 1), y);
    const index = (await hit?.call<number>('Accessible', 'GetIndexInParent')) ?? -1;
    return index < 0 ? [] : [index];
  });
  const [columns, ...hits] = await Promise.all([columnsOf(list), ...probes]);
  const headers = Math.min(columns + 1, SHORT_LIST);
  const rows = hits.flat().filter((index) => index >= headers);
  const [low, high] = rows.length > 0 ? [Math.min(...rows), Math.max(...rows)] : [0, SHORT_LIST];
  const margin = Math.ceil((2 * (high - low)) / PROBES_DOWN) + 2 * headers;
  const from = Math.max(headers, low - margin);
  return {
    indexes: [...range(0, headers), ...range(from, Math.min(count, high + margin, from + MAX_IN_VIEW))],
    long: true,
  };
}

async function nameOf(row: Accessible): Promise<string> {
  const name = await row.name();
  if (name) return name;
  // A cell with an icon holds its text in a cell of its own.
  return (await Promise.all((await row.children()).map((part) => part.name()))).filter(Boolean).join(' ');
}

/** Only the names of the first `limit` children, in view or not, as rows of text. */
export async function readAllRows(
  list: Accessible,
  listKey: string,
  limit: number,
  sought?: string,
): Promise<Widget[]> {
  const [count, columns] = await Promise.all([list.childCount(), columnsOf(list)]);
  const end = Math.min(count, limit);
  const rows: Widget[] = [];
  const deadline = performance.now() + READING_MS;
  for (let from = 0; from < end && performance.now() < deadline; from += BATCH) {
    const batch = range(from, Math.min(end, from + BATCH)).map(async (index): Promise<Widget> => {
      const row = await list.child(index);
      // They are not drawn, so they get places in a grid that keeps each row on a line.
      const bounds = { x: index % columns, y: Math.floor(index / columns), width: 1, height: 1 };
      const [key, name] = [`${listKey}#${index}`, row ? await nameOf(row) : ''];
      return { key, handle: row?.handle ?? '', role: 'cell', name, states: [], bounds, children: [] };
    });
    const read = await Promise.all(batch);
    rows.push(...read);
    if (read.some(({ name }) => name.toLowerCase() === sought?.toLowerCase())) break;
  }
  return rows;
}

/** The first choices in a combobox's list, and how many more it has. */
export async function optionsOf(list: Accessible, limit: number): Promise<{ options: string[]; moreOptions: number }> {
  const [count, rows] = await Promise.all([list.childCount(), readAllRows(list, list.handle, limit)]);
  return { options: rows.flatMap(({ name }) => name || []), moreOptions: count - rows.length };
}
