import type { Effect } from '../../../core/action.ts';
import { printScreen } from '../../../core/print-screen.ts';
import type { Table } from '../../../core/surface.ts';
import { fold, shorten } from '../../../util/text.ts';
import { MATCH_CONTEXT, MATCHES_SHOWN, PART_LENGTH } from '../../common/text.ts';
import { READING_MS } from '../backend.ts';
import type { Desktop } from '../desktop.ts';
import { effect, fault } from '../faults.ts';
import { moveToCell } from './move-to-cell.ts';
import { addressOf, type CellPlace, columnName, type Sheet } from './sheet.ts';

const CELLS_AT_ONCE = 240;

interface Row {
  index: number;
  /** From the first column to the last that is not empty. */
  texts: string[];
}

/** A walk down the used range, which can be taken up again where a deadline stopped it. */
class Scan {
  readonly rows: Row[] = [];
  /** How many rows have been read, empty ones too. */
  count = 0;
  readonly limit: CellPlace;
  private readonly sheet: Sheet;

  static async of(sheet: Sheet): Promise<Scan> {
    const { rows, columns } = await sheet.inView();
    const extent = await sheet.extent({ row: rows.length, column: columns.length });
    if (!extent) throw fault('sheet-unbounded');
    return new Scan(sheet, extent.limit);
  }

  private constructor(sheet: Sheet, limit: CellPlace) {
    this.sheet = sheet;
    this.limit = limit;
  }

  get isDone(): boolean {
    return this.count > this.limit.row;
  }

  /** How far it has come, for a message. Undefined once it is done. */
  get progress(): { read: number; rows: number } | undefined {
    return this.isDone ? undefined : { read: this.count, rows: this.limit.row + 1 };
  }

  /** Reads on until `isEnough` says so of the newest rows, or the time is up. */
  async advance(desktop: Desktop, isEnough: (rows: Row[]) => boolean = () => false): Promise<void> {
    const columns = Array.from({ length: this.limit.column + 1 }, (_, column) => column);
    for (const end = performance.now() + READING_MS; !this.isDone && performance.now() < end; ) {
      await desktop.pause(0);
      const length = Math.min(Math.ceil(CELLS_AT_ONCE / columns.length), this.limit.row + 1 - this.count);
      const batch = Array.from({ length }, async (_, at): Promise<Row> => {
        const index = this.count + at;
        const texts = await this.sheet.texts(index, columns);
        return { index, texts: texts.slice(0, texts.findLastIndex(Boolean) + 1) };
      });
      const rows = (await Promise.all(batch)).filter(({ texts }) => texts.length > 0);
      this.rows.push(...rows);
      this.count += length;
      if (isEnough(rows)) return;
    }
  }
}

const printRow = ({ index, texts }: Row): string => [index + 1, ...texts].join(' | ').replace(/\s*\n\s*/g, ' ');

function inParts(rows: Row[]): Row[][] {
  const parts: Row[][] = [];
  let length = Number.POSITIVE_INFINITY;
  for (const row of rows) {
    const own = printRow(row).length + 1;
    if (length + own > PART_LENGTH) [length] = [0, parts.push([])];
    parts.at(-1)?.push(row);
    length += own;
  }
  return parts;
}

/** Later parts go on with the same reading, as long as the screen stays the same. */
const readings = new WeakMap<Desktop, { screen: string; scan: Scan }>();

/** Reads only as far as the part that is asked for. */
export async function readSheet(desktop: Desktop, sheet: Sheet, part: number): Promise<Effect> {
  const [screen, last] = [printScreen(desktop.snapshot.screen), readings.get(desktop)];
  const scan = part > 1 && last?.screen === screen ? last.scan : await Scan.of(sheet);
  readings.set(desktop, { screen, scan });
  const hasPart = () => inParts(scan.rows).length > part;
  if (!hasPart()) await scan.advance(desktop, hasPart);
  const parts = inParts(scan.rows);
  const rows = parts[part - 1] ?? [];
  if (rows.length === 0 && part > 1 && scan.isDone) throw fault('no-such-part', { parts: Math.max(1, parts.length) });
  const width = Math.max(0, ...rows.map(({ texts }) => texts.length));
  const letters = ['Row', ...Array.from({ length: width }, (_, column) => columnName(column))].join(' | ');
  const text = rows.length > 0 ? [letters, ...rows.map(printRow)].join('\n') : '';
  const more = parts.length > part;
  return {
    says: [
      effect('read-sheet', { text, part, more, rows: scan.limit.row + 1, stopped: more ? undefined : scan.progress }),
    ],
  };
}

/** Stops soon after a cell that holds just this text, and puts the cursor there. Undefined if it is certainly absent. */
export async function findInSheet(desktop: Desktop, sheet: Sheet, text: string): Promise<Effect | undefined> {
  const wanted = fold(text);
  const scan = await Scan.of(sheet);
  await scan.advance(desktop, (rows) => rows.some(({ texts }) => texts.some((cell) => fold(cell) === wanted)));
  const matches = scan.rows.flatMap((row) =>
    row.texts.flatMap((cell, column) =>
      fold(cell).includes(wanted) ? [{ row, cell, place: { row: row.index, column } }] : [],
    ),
  );
  const best = matches.find(({ cell }) => fold(cell) === wanted) ?? matches[0];
  if (!best && scan.progress) throw fault('not-found-in-rows', { text, ...scan.progress });
  if (!best) return undefined;
  const shown = await moveToCell(desktop, sheet, best.place).catch(desktop.unlessRefused);
  const quoted = [best, ...matches.filter((match) => match !== best)]
    .slice(0, MATCHES_SHOWN)
    .map(({ row, place }) => `${addressOf(place)}: ${shorten(row.texts.join(' | '), 4 * MATCH_CONTEXT)}`);
  const found = { matches: quoted, count: matches.length, partial: !scan.isDone, inView: Boolean(shown?.box) };
  return { says: [effect('found', found)] };
}

/** A table that a deadline has cut short is gone on with by the next call, if the screen is the same. */
const unfinished = new WeakMap<Desktop, { screen: string; scan: Scan; columns: string[]; keys: string[] }>();

/** The used range. Its first row gives the headings, unless it has a figure. */
export async function sheetTable(desktop: Desktop, sheet: Sheet, label: string, goesOn: boolean): Promise<Table> {
  const [screen, last] = [printScreen(desktop.snapshot.screen), unfinished.get(desktop)];
  const earlier = goesOn && last?.screen === screen ? last : undefined;
  const scan = earlier?.scan ?? (await Scan.of(sheet));
  const key = `${label} ${scan.count}`;
  await scan.advance(desktop);
  const rows = scan.rows.splice(0).map(({ texts }) => texts);
  const hasHeadings = !earlier && rows.length > 1 && !rows[0]?.some((text) => /\d/.test(text) && !/\p{L}/u.test(text));
  const columns = earlier?.columns ?? ((hasHeadings && rows.shift()) || []);
  const apart = earlier?.keys ?? [];
  if (scan.isDone || !goesOn) unfinished.delete(desktop);
  else unfinished.set(desktop, { screen, scan, columns, keys: [...apart, key] });
  return { columns, rows, partial: !scan.isDone, origin: { key, apart, label } };
}
