import { headerNaming, type Table, tableOf } from './table.ts';

/** The line under a table's header, such as `|:--|--:|`. */
const isRule = (line: string): boolean => /^[-:|\s]+$/.test(line) && line.includes('|') && /--|:-|-:|^\|-/.test(line);

const cellsOf = (line: string): string[] =>
  line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll('\\|', '|'));

/** The first Markdown table that has the wanted columns, or else the first. The text around it is left out. */
export function readMarkdown(text: string, wanted: readonly string[]): Table | undefined {
  const lines = text.split('\n');
  const cellsAt = (at: number) => cellsOf(lines[at] ?? '');
  const headers = [...lines.keys()].filter(
    (at) => lines[at]?.includes('|') && isRule(lines[at + 1] ?? '') && cellsAt(at).length === cellsAt(at + 1).length,
  );
  const header = headers.find((at) => headerNaming([cellsAt(at)], wanted) === 0) ?? headers[0];
  // After an open quote, the table is only the text of a cell of CSV.
  if (header === undefined || lines.slice(0, header).join().split('"').length % 2 === 0) return undefined;
  const other = headers.find((at) => at > header && cellsAt(at).join() !== cellsAt(header).join());
  const grid = lines.slice(header, other).map((line) => (line.includes('|') && !isRule(line) ? cellsOf(line) : []));
  const table = tableOf(grid, wanted);
  for (const row of table.rows) row.number += header;
  return table;
}
