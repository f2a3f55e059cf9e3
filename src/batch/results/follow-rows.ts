import { isDeepStrictEqual } from 'node:util';
import { unescapeFormula } from '../../core/print-csv.ts';
import { groupBy } from '../../util/group-by.ts';
import { plainName, type Values } from '../rows/table.ts';
import type { Basis, BatchRow, Sheet } from '../work.ts';
import type { RowLog } from './row-log.ts';

/** A row that was begun under a key that no row has now. */
interface Earlier {
  key: string;
  /** By the names that its columns have now. */
  cells: Values;
  /** The columns by which it is known. */
  telling: string[];
}

function earlierRow(key: string, input: Values, was: Basis | undefined, { columns, basis }: Sheet): Earlier {
  const old = Object.keys(input);
  const named = (names: string[], name: string) => names.find((one) => plainName(one) === plainName(name));
  // A column that has been renamed is still in its place.
  const nameNow = (name: string) =>
    named(columns, name) ?? [columns[old.indexOf(name)]].find((column) => column && !named(old, column));
  const cells: Values = Object.fromEntries(
    old.flatMap((name) => (nameNow(name) ? [[nameNow(name), input[name]]] : [])),
  );
  // An older ledger does not say which columns were used, but those that have been filled in since were not.
  const used = was
    ? was.columns.flatMap((name) => nameNow(name) ?? [])
    : Object.keys(cells).filter((name) => cells[name]);
  const stillUsed = used.filter((name) => basis.columns.includes(name));
  return { key, cells, telling: stillUsed.length > 0 ? stillUsed : used };
}

/** Pairs each earlier row with the first free row that agrees with it in the columns that `columnsOf` gives. */
function pair(earlier: Set<Earlier>, free: Set<BatchRow>, columnsOf: (row: Earlier) => string[]) {
  const pairs: [from: string, to: BatchRow][] = [];
  for (const [list, rows] of groupBy([...earlier], (row) => JSON.stringify(columnsOf(row)))) {
    const columns: string[] = JSON.parse(list);
    if (columns.length === 0) continue;
    const markOf = (cells: Values) => JSON.stringify(columns.map((name) => unescapeFormula(cells[name] ?? '')));
    const waiting = groupBy([...free], ({ values }) => markOf(values));
    for (const row of rows) {
      const now = waiting.get(markOf(row.cells))?.shift();
      if (!now) continue;
      pairs.push([row.key, now]);
      earlier.delete(row);
      free.delete(now);
    }
  }
  return pairs;
}

/**
 * A row's key follows from the columns that the work uses, so it changes when the work gains, loses or renames one.
 * Finds the rows that were begun under such an earlier key, which must not be taken for new ones.
 */
export function followRows(sheet: Sheet, rowLog: RowLog, isOtherWork: boolean): [from: string, to: BatchRow][] {
  const { basis, all } = sheet;
  const keys = new Set(all.map(({ key }) => key));
  // Another value for every row makes them other rows.
  const isOtherSet = (was: Basis | undefined) =>
    was
      ? Object.entries(basis.set).some(([name, value]) => Object.hasOwn(was.set, name) && was.set[name] !== value)
      : !isOtherWork && Object.keys(basis.set).length > 0;
  const earlier = new Set<Earlier>();
  for (const key of rowLog.runs.keys()) {
    const origin = keys.has(key) ? undefined : rowLog.originOf(key);
    if (!origin || isDeepStrictEqual(origin.basis, basis) || isOtherSet(origin.basis)) continue;
    earlier.add(earlierRow(key, origin.input, origin.basis, sheet));
  }
  const free = new Set(all.filter(({ key, fault }) => !fault && !rowLog.runs.has(key)));
  return [...pair(earlier, free, ({ cells }) => Object.keys(cells)), ...pair(earlier, free, ({ telling }) => telling)];
}
