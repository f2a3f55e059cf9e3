import { fieldsOf } from '../../agent/schema-variants.ts';
import { ActionError } from '../../core/errors.ts';
import type { Row } from '../../core/events.ts';
import { message } from '../../core/message.ts';
import { Numeral, withoutNumerals } from '../../core/numeral.ts';
import { isRecord } from '../../util/is-record.ts';
import { type ColumnConventions, fitData } from './fit-data.ts';
import type { DataSchema } from './load-schema.ts';
import { spelledAs } from './table-rows.ts';

const isCell = (value: unknown): boolean => value === null || ['string', 'number', 'boolean'].includes(typeof value);

export const columnsOf = ({ json }: DataSchema): string[] => fieldsOf(json).map(([name]) => name);

/**
 * The rows as they are to be stored; one bad row refuses them all. They must keep to `columns`, if there are any,
 * so that a slip of the model's cannot start a second column for the same thing.
 */
export async function checkRows(
  given: unknown[],
  columns: string[],
  schema: DataSchema | undefined,
  conventions?: ColumnConventions,
): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [index, item] of given.entries()) {
    const refuse = (fault: string, vars = {}) =>
      new ActionError(message('errors/data/bad-row', { number: index + 1, fault, columns, faults: [], ...vars }));
    if (!isRecord(item) || item instanceof Numeral) throw refuse('not-a-dict');
    let row = Object.fromEntries(Object.entries(item).map(([name, cell]) => [spelledAs(name, columns), cell]));
    const stray = Object.keys(row).find((name) => columns.length > 0 && !columns.includes(name));
    if (stray !== undefined) throw refuse('unknown', { column: stray });
    if (schema) {
      const { parsed, faults, missing } = await fitData(row, schema, conventions);
      // Whoever has not written the row out does not know what its cells hold.
      const told = faults.map((fault) => (conventions ? { written: String(row[fault.path] ?? ''), ...fault } : fault));
      if (!parsed) throw refuse(faults.length > 0 ? 'misfit' : 'missing', { faults: told, column: missing.join(', ') });
      row = JSON.parse(JSON.stringify(parsed.data));
    } else row = withoutNumerals(row) as typeof row;
    const nested = Object.keys(row).find((name) => !isCell(row[name]));
    if (nested !== undefined) throw refuse('nested', { column: nested });
    rows.push(row as Row);
  }
  return rows;
}
