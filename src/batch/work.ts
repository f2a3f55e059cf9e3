import { ErrandError } from '../core/errors.ts';
import type { Reporter } from '../core/reporter.ts';
import { parseScript } from '../scripts/script/script.ts';
import { digest } from '../util/digest.ts';
import { didYouMean, nearest } from '../util/nearest.ts';
import { plural, shorten } from '../util/text.ts';
import { type Reading, readTable } from './rows/read-table.ts';
import { cellOf, plainName, type Table, type TableRow, type Values } from './rows/table.ts';
import { namesIn } from './template.ts';

const MAX_ROW_CHARACTERS = 40_000;

/** What is done for each row: a task, or a script's source. */
export interface Work {
  task?: string;
  script?: string;
  /** A mended script is saved beside it. */
  scriptPath?: string;
  /** The source of the script that signs in for all rows. */
  signIn?: string | undefined;
  url?: string;
  surface: string;
  heal: boolean;
}

export interface BatchRow extends TableRow {
  /** Follows from what the work uses of the row, so it outlasts sorting the file and editing other columns. */
  key: string;
  /** By the names that the work uses. */
  inputs: Values;
}

/** What the keys of a sheet's rows are made from. */
export interface Basis {
  /** The names that the work uses, and the column of each. */
  names: string[];
  columns: string[];
  /** The digests of the values that are the same for every row. */
  set: Values;
}

export interface Sheet {
  columns: string[];
  basis: Basis;
  rows: BatchRow[];
  /** With the hidden ones. */
  all: BatchRow[];
  /** How many rows were left out, as the workbook hides them. */
  hidden: number;
}

interface RowSource extends Reading {
  path: string;
  /** Values that are the same for every row. */
  set: Values;
  /** The column for a name, where it is not that of the same name. */
  columns?: Values;
}

function columnFor(name: string, { columns }: Table, path: string): string | undefined {
  if (columns.includes(name)) return name;
  const [column, rival] = columns.filter((one) => plainName(one) === plainName(name));
  if (rival) throw new ErrandError('input', `In ${path}, both "${column}" and "${rival}" could be "${name}".`);
  return column;
}

function unknownColumn(name: string, { columns }: Table, path: string): ErrandError {
  const known = shorten(columns.map((column) => `"${column}"`).join(', '), 500);
  return new ErrandError(
    'input',
    `${path} has no column "${name}".${didYouMean(name, columns)} Its columns: ${known}.`,
  );
}

/** A short file can be valid in several encodings, so the user is shown what was made of it. */
function nameEncoding({ encoding = 'utf-8', columns, rows }: Table, path: string, reporter: Reporter): void {
  if (/^(utf-8|ascii)$/i.test(encoding)) return;
  const isTelling = (cell: string) => /\P{ASCII}/u.test(cell);
  const row = rows.find(({ values }) => Object.values(values).some(isTelling));
  const cell = [...Object.values(row?.values ?? {}), ...columns].find(isTelling);
  const sample = cell ? `, which gives ${JSON.stringify(shorten(cell, 40))}` : '';
  const name = encoding.replace('CP932', 'Shift_JIS');
  reporter.notice(`Reading ${path} as ${name}${sample}. If that is wrong, name its encoding with --encoding.`);
}

function faultIn({ values }: TableRow, used: string[]): string | undefined {
  const absent = used.find((column) => cellOf(values, column) === undefined);
  if (absent) return `It has no "${absent}".`;
  const text = used.map((column) => values[column]).join('');
  if (text.length > MAX_ROW_CHARACTERS) return `It is over the limit of ${plural(MAX_ROW_CHARACTERS, 'character')}.`;
  return text.trim() ? undefined : 'Every column that is used is empty in it.';
}

function bindRows(table: Table, columns: [name: string, column: string][], set: Values): Pick<Sheet, 'rows' | 'all'> {
  const seen = new Map<string, number>();
  // Hidden rows are counted too, so that equal rows keep their keys when the filter changes.
  const all = [...table.rows, ...(table.hidden ?? [])].sort((a, b) => a.number - b.number);
  const shown = new Set(table.rows);
  const bound = all.map((row) => {
    const own = columns.map(([name, column]) => [name, cellOf(row.values, column) ?? '']);
    const fault =
      row.fault ??
      faultIn(
        row,
        columns.map(([, column]) => column),
      );
    const inputs = { ...Object.fromEntries(own), ...set };
    const content = digest([Object.entries(inputs).sort(), Boolean(fault)]).slice(0, 20);
    seen.set(content, (seen.get(content) ?? 0) + 1);
    return { ...row, fault, inputs, key: `${content}-${seen.get(content)}` };
  });
  return { all: bound, rows: bound.filter((_, at) => shown.has(all[at] as TableRow)) };
}

/** Reads the rows, and finds the column for each name that the work uses before any row runs. */
export async function readSheet(
  work: Work,
  { path, set, columns: chosen = {}, ...how }: RowSource,
  reporter: Reporter,
): Promise<Sheet> {
  const parameters = work.script === undefined ? [] : parseScript(work.script).parameters;
  const placeholders = [...namesIn(work.task ?? '', '--task'), ...namesIn(work.url ?? '', '--url')];
  const names = new Set([...placeholders, ...parameters.map(({ name }) => name)]);
  const idle = Object.keys(set).find((name) => !names.has(name));
  if (idle) throw new ErrandError('input', `--set gives "${idle}", which nothing uses.${didYouMean(idle, names)}`);
  const wanted = [...names].filter((name) => !Object.hasOwn(set, name));
  const headingOf = (name: string) => cellOf(chosen, name) ?? name;
  const table = await readTable(path, wanted.map(headingOf), how);
  if (!how.encoding) nameEncoding(table, path, reporter);

  const columns = wanted.flatMap((name): [string, string][] => {
    const column = columnFor(headingOf(name), table, path);
    if (column !== undefined) return [[name, column]];
    if (Object.hasOwn(chosen, name)) throw unknownColumn(headingOf(name), table, path);
    const usual = placeholders.includes(name) ? null : parameters.find((one) => one.name === name)?.value;
    const spare = table.columns.filter((one) => !wanted.some((used) => plainName(used) === plainName(one)));
    // With a misspelt column, every row would get the value that the script was recorded with.
    if (usual === null || nearest(name, spare)) throw unknownColumn(name, table, path);
    reporter.notice(`${path} has no column "${name}", so every row gets the script's ${JSON.stringify(usual)}.`);
    return [];
  });
  if (columns.length === 0) {
    const [first] = table.columns;
    const advice = work.task ? `Write {{ ${first} }} in --task or --url` : "Name a column as a script's parameter";
    throw new ErrandError('input', `No column of ${path} is used, so every row would do the same. ${advice}.`);
  }
  const hidden = table.hidden?.length ?? 0;
  if (hidden > 0) reporter.notice(`Leaving out ${plural(hidden, 'row')} that ${path} hides or filters out.`);
  const basis = {
    names: columns.map(([name]) => name),
    columns: columns.map(([, column]) => column),
    set: Object.fromEntries(Object.entries(set).map(([name, value]) => [name, digest(value)])),
  };
  return { columns: table.columns, basis, ...bindRows(table, columns, set), hidden };
}
