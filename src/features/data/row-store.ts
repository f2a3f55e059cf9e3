import type { EventOf, Row } from '../../core/events.ts';

const isEmpty = (cell: Row[string]): boolean => cell === null || cell === '';

/** Equal for rows that a spreadsheet would show alike. */
const identityOf = (row: Row): string =>
  JSON.stringify(
    Object.entries(row)
      .filter(([, cell]) => !isEmpty(cell))
      .map(([column, cell]) => JSON.stringify([column, String(cell).replace(/\s+/g, ' ').trim()]))
      .sort(),
  );

/** The rows of a run, each once, in the order met. */
export class RowStore {
  columns: string[] = [];
  readonly rows: Row[] = [];
  private readonly known = new Set([identityOf({})]);

  /** Returns the rows that were new. Blank ones never are. */
  add({ columns, rows }: Pick<EventOf<'collected'>, 'columns' | 'rows'>): Row[] {
    const fresh = rows.filter((row) => this.known.size < this.known.add(identityOf(row)).size);
    if (fresh.length > 0) this.columns = [...new Set([...this.columns, ...columns])];
    for (const row of fresh) this.rows.push(row);
    return fresh;
  }
}
