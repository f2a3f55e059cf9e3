type Row = { values: Record<string, string>; fault?: string };

const TOTAL = /^((grand |sub-?)?total(s|e|es)?|totaal|sum|suma|summe|gesamt|итого|合計|合计) ?:?$/iu;

const isFigure = (cell: string): boolean => /\d/.test(cell) && !/\p{L}/u.test(cell);

const filled = ({ values }: Row): [string, string][] =>
  Object.entries(values).flatMap(([column, cell]) => (cell.trim() ? [[column, cell.trim()]] : []));

function isTotals(row: Row): boolean {
  const [label = '', ...rest] = filled(row).map(([, cell]) => cell);
  return TOTAL.test(label) && rest.length > 0 && rest.every((cell) => isFigure(cell) || cell === '#N/A');
}

/** It has gaps, and short words only above columns of figures. */
function isUnits(row: Row, next: Row[]): boolean {
  const cells = filled(row);
  const isUnit = ([column, cell]: [string, string]) =>
    /^\D{1,12}$/.test(cell) && next.every(({ values }) => isFigure(values[column] ?? ''));
  return cells.length < Object.keys(row.values).length && cells.every(isUnit);
}

/** A spreadsheet's row of units or totals is no task. It is reported rather than dropped, as this is a guess. */
export function markNonData(rows: Row[]): void {
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last || first === last) return;
  if (isUnits(first, rows.slice(1, 3)))
    first.fault ??= 'It looks like a row of units. Remove it, or if it is data, move it down.';
  if (isTotals(last)) last.fault ??= 'It looks like a row of totals. Remove it, or if it is data, move it up.';
}
