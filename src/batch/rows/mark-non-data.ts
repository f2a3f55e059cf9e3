type Row = { values: Record<string, string>; fault?: string };

const TOTAL = /^((grand |sub-?)?total(s|e|es)?|totaal|sum|suma|summe|gesamt(summe)?|итого|всего|合計|合计) ?:?$/iu;

const isFigure = (cell: string): boolean => /\d/.test(cell) && !/\p{L}/u.test(cell);

/** A figure, perhaps with a currency or a unit. */
const isAmount = (cell: string): boolean => isFigure(cell.replace(/^\p{L}{1,3} | \p{L}{1,6}\.?$/u, ''));

const filled = ({ values }: Row): [string, string][] =>
  Object.entries(values).flatMap(([column, cell]) => (cell.trim() ? [[column, cell.trim()]] : []));

function isTotals(row: Row): boolean {
  const [label = '', ...rest] = filled(row).map(([, cell]) => cell);
  return TOTAL.test(label) && rest.length > 0 && rest.every((cell) => isAmount(cell) || cell === '#N/A');
}

/** It has gaps, and short words only above columns of figures. */
function isUnits(row: Row, next: Row[]): boolean {
  const cells = filled(row);
  const isUnit = ([column, cell]: [string, string]) =>
    /^\D{1,12}$/.test(cell) && next.every(({ values }) => isFigure(values[column] ?? ''));
  return cells.length < Object.keys(row.values).length && cells.every(isUnit);
}

/** How many lines below a table may be its footer. */
const MAX_FOOTER = 10;

/** A note fills few columns, and none with a figure where the table has one. */
function isNote(row: Row, data: Row): boolean {
  const cells = filled(row);
  const isData = ([column, cell]: [string, string]) => isFigure(cell) && isFigure(data.values[column] ?? '');
  return cells.length === 1 || (cells.length < filled(data).length && !cells.some(isData));
}

/** Where the totals begin that only other totals and notes follow, or -1. */
function endOfData(rows: Row[], first: Row): number {
  let end = -1;
  for (let at = rows.length - 1; at > 0 && at >= rows.length - 1 - MAX_FOOTER; at--) {
    const row = rows[at] ?? first;
    if (isTotals(row)) end = at;
    else if (end >= 0 || !isNote(row, first)) break;
  }
  return end;
}

/** A spreadsheet's units, totals and footer are no tasks. They are reported rather than dropped, as this is a guess. */
export function markNonData(rows: Row[]): void {
  const [first, second] = rows;
  if (!first || !second) return;
  const hasUnits = isUnits(first, rows.slice(1, 3));
  if (hasUnits) first.fault ??= 'It looks like a row of units. Remove it, or if it is data, move it down.';
  const end = endOfData(rows, hasUnits ? second : first);
  for (const [at, row] of rows.entries()) {
    // Higher up, "Total" may be a name.
    const isSum = isTotals(row) && /^\W*sub/i.test(filled(row)[0]?.[1] ?? '');
    if (!isSum && (end < 0 || at < end)) continue;
    const kind = isTotals(row) ? 'a row of totals' : 'a footer';
    row.fault ??= `It looks like ${kind}. Remove it, or if it is data, move it up.`;
  }
}
