import type { Row } from '../../core/events.ts';
import { checkRows, columnsOf } from './check-rows.ts';
import type { Conventions } from './fit-data.ts';
import type { DataSchema } from './load-schema.ts';
import { dateOrderOf } from './read-date.ts';
import { decimalMarkOf } from './read-number.ts';
import { otherColumns } from './table-rows.ts';

/**
 * A table's rows with the columns and the types of the row schema. `shown` has how each column wrote its numbers and
 * dates on earlier pages, and gains what this one shows.
 */
export async function fitTable(
  { columns, rows }: { columns: string[]; rows: Row[] },
  schema: DataSchema,
  given: Conventions,
  shown: Map<string, Conventions>,
): Promise<{ columns: string[]; rows: Row[] }> {
  const wanted = columnsOf(schema);
  const kept = columns.filter((column) => wanted.includes(column));
  const required = Array.isArray(schema.json.required) ? schema.json.required : [];
  if (kept.length === 0 || required.some((column) => !kept.includes(column))) {
    throw otherColumns(columns, wanted, Object.values(rows[0] ?? {}));
  }
  for (const column of kept) {
    const cells = rows.map((row) => row[column]);
    shown.set(column, {
      decimal: given.decimal ?? shown.get(column)?.decimal ?? decimalMarkOf(cells),
      dates: given.dates ?? shown.get(column)?.dates ?? dateOrderOf(cells),
    });
  }
  const picked = rows.map((row) => Object.fromEntries(kept.map((column) => [column, row[column]])));
  return { columns: kept, rows: await checkRows(picked, wanted, schema, shown) };
}
