import type { EventOf, Row } from '../../core/events.ts';
import { groupBy } from '../../util/group-by.ts';
import { isNumbered, type Reading, shownAgain } from './read-twice.ts';

const isEmpty = (cell: Row[string]): boolean => cell === null || cell === '';

/** Equal for rows that a spreadsheet would show alike. */
export const markOf = (row: Row): string =>
  JSON.stringify(
    Object.entries(row)
      .filter(([, cell]) => !isEmpty(cell))
      .map(([column, cell]) => JSON.stringify([column, String(cell).replace(/\s+/g, ' ').trim()]))
      .sort(),
  );

const BLANK = markOf({});

/** `ids` are the places of its rows in the store. */
type Stored = Reading & { ids: number[] };

export interface Sifted {
  reading: Stored;
  /** The rows that are new, and their marks. */
  rows: Row[];
  marks: string[];
  /** How many of them equal a row of an earlier call. */
  equal: number;
}

/** The rows of a run, in the order met. Equal rows are kept, unless they are one row that was read twice. */
export class RowStore {
  columns: string[] = [];
  readonly rows: Row[] = [];
  /** The readings that have a mark. */
  private readonly readings = new Map<string, Stored[]>();

  /** Finds the rows that are new, which blank ones never are. `shown` is how often the screen has a row. */
  sift(given: Row[], read: Reading, shown: (row: Row) => number = () => 0): Sifted {
    const filled = given.flatMap((row, at) => (markOf(row) === BLANK ? [] : [{ row, mark: read.marks[at] ?? '' }]));
    const reading: Stored = { ...read, marks: filled.map(({ mark }) => mark), ids: [] };
    const numbered = isNumbered(filled.map(({ row }) => row));
    const related = new Set([...new Set(reading.marks)].flatMap((mark) => this.readings.get(mark) ?? []));
    const again = [...related].flatMap((old) =>
      shownAgain(old, reading, numbered).map((index) => [old.ids[index] ?? 0, old.marks[index] ?? ''] as const),
    );
    const stored = groupBy([...new Map(again)], ([, mark]) => mark);
    const copies = new Map([...stored].map(([mark, all]) => [mark, all.length]));
    const sifted: Sifted = { reading, rows: [], marks: [], equal: 0 };
    for (const { row, mark } of filled) {
      const count = copies.get(mark) ?? 0;
      const [id] = (count > 0 && shown(row) <= count && stored.get(mark)?.pop()) || [];
      reading.ids.push(id ?? this.rows.length + sifted.rows.length);
      if (id !== undefined) continue;
      copies.set(mark, count + 1);
      sifted.rows.push(row);
      sifted.marks.push(mark);
      if (this.readings.has(mark)) sifted.equal++;
    }
    return sifted;
  }

  add(columns: string[], { reading, rows }: Pick<Sifted, 'reading' | 'rows'>): void {
    if (rows.length === 0) return;
    this.columns = [...new Set([...this.columns, ...columns])];
    for (const row of rows) this.rows.push(row);
    for (const mark of new Set(reading.marks)) {
      if (!this.readings.get(mark)?.push(reading)) this.readings.set(mark, [reading]);
    }
  }

  /** Takes back what a journal has. */
  restore({ columns, rows, location, marks = rows.map(markOf) }: EventOf<'collected'>): void {
    this.add(columns, { rows, reading: { marks, location, ids: rows.map((_, at) => this.rows.length + at) } });
  }
}
