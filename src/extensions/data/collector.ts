import { z } from 'zod';
import type { Extension } from '../../agent/extension.ts';
import { type Action, dataArgument, defineAction, type Effect } from '../../core/action.ts';
import { ActionError, ErrandError } from '../../core/errors.ts';
import type { Row } from '../../core/events.ts';
import { escapeTags, mapText, message } from '../../core/message.ts';
import type { Table } from '../../core/surface.ts';
import { digest } from '../../util/digest.ts';
import { shorten } from '../../util/text.ts';
import type { ExtensionHost, HostedRun } from '../common/extension-host.ts';
import { checkRows, columnsOf } from './check-rows.ts';
import { collect, collectTable } from './collecting-calls.ts';
import type { Conventions } from './fit-data.ts';
import { fitTable } from './fit-table.ts';
import { loadSchema } from './load-schema.ts';
import { wholeRows } from './print-rows.ts';
import { markOf, RowStore, type Sifted } from './row-store.ts';
import { checkWritable, saveRows } from './save-rows.ts';
import type { RowSettings } from './settings.ts';
import { tableRows } from './table-rows.ts';
import { timesShown } from './times-shown.ts';
import { MAX_ROWS, readRows, turnEffect, turnPages } from './turn-pages.ts';

const SAMPLE_CHARACTERS = 200;

type Counts = Record<'added' | 'dropped' | 'equal', number>;
type TableArguments = z.output<typeof collectTable.args>;

const sampleOf = (row: Row | undefined): string => (row ? shorten(JSON.stringify(row), SAMPLE_CHARACTERS) : '');

function rowSchemaOf({ settings, customParts }: ExtensionHost<RowSettings>) {
  const source = customParts.rowSchema ?? settings.rowSchema;
  const schema = source ? loadSchema(source, 'rowSchema') : undefined;
  if (!schema || columnsOf(schema).length > 0) return schema;
  throw new ErrandError(
    'input',
    '--row-schema names no columns. Give the schema of one row: an object with properties.',
  );
}

export function collector(host: ExtensionHost<RowSettings>, run: HostedRun): Extension {
  const { settings, operator, reporter } = host;
  const schema = rowSchemaOf(host);
  if (settings.out) checkWritable(settings.out);
  const store = new RowStore();
  if (schema) store.columns = columnsOf(schema);
  for (const event of run.past) if (event.type === 'collected') store.restore(event);

  function keep(columns: string[], given: number, sifted: Sifted): Counts {
    const { rows, marks, equal, reading } = sifted;
    if (store.rows.length + rows.length > MAX_ROWS) {
      throw new ActionError(message('errors/data/too-many-rows', { limit: MAX_ROWS }));
    }
    store.add(columns, sifted);
    const ownMarks = rows.some((row, at) => markOf(row) !== marks[at]) && { marks };
    const event = { columns: store.columns, rows, location: reading.location, ...ownMarks };
    if (rows.length > 0) run.emit({ type: 'collected', ...event });
    return { added: rows.length, dropped: given - rows.length, equal };
  }

  const effectOf = (counts: Counts, more: object, value: unknown): Effect => ({
    says: [message('effects/data/collected', { ...counts, total: store.rows.length, partial: false, ...more })],
    changed: counts.added > 0,
    value,
  });

  const collectGiven = defineAction({
    ...collect,
    args: z.object({ rows: dataArgument({ type: 'array', minItems: 1, items: schema?.json ?? { type: 'object' } }) }),
    effect: 'read',
    takesNumerals: true,
    async run(args, { screen }) {
      const rows = await checkRows([operator.redact(args.rows)].flat(), store.columns, schema);
      const sifted = store.sift(rows, { marks: rows.map(markOf), location: screen.location }, timesShown(screen));
      const { added, dropped, equal } = keep(rows.flatMap(Object.keys), rows.length, sifted);
      return effectOf({ added, dropped, equal }, {}, { added, dropped, total: store.rows.length });
    },
  });

  /** Stores one page of a table. `ids` are the places of all its rows in the store, new or not. */
  async function keepPage(table: Table, args: TableArguments, shown: Map<string, Conventions>, location: string) {
    const found = tableRows(table, operator.redact(args.columns ?? []), store.columns);
    const { columns, rows } = schema ? await fitTable(found, schema, args, shown) : found;
    // Rows that differ only in a column that is not kept are still different rows.
    const marks =
      columns.length < found.columns.length
        ? found.rows.map((row) => digest(markOf(row)).slice(0, 16))
        : rows.map(markOf);
    const sifted = store.sift(rows, { marks, location, origin: table.origin });
    return { ...keep(columns, rows.length, sifted), ids: sifted.reading.ids, columns, found: found.columns };
  }

  const collectWhole = defineAction({
    ...collectTable,
    effect: 'read',
    effectOf: turnEffect,
    async run(args, { signal }) {
      const { id, text, next } = args;
      // A model is told to call again for the rest. A script would end `done` without it.
      const reading = { whole: run.scripted || Boolean(next), most: MAX_ROWS, signal };
      const first = await readRows(operator, { id, text, next }, reading);
      if (!first?.rows.length) throw new ActionError(message('errors/data/no-table', { id, text }));
      const readLike = (like: Table['shape']) => readRows(operator, { like, next }, reading);
      const shown = new Map<string, Conventions>();
      const pages: Awaited<ReturnType<typeof keepPage>>[] = [];
      try {
        for await (const table of next ? turnPages(first, operator, readLike, signal) : [first]) {
          pages.push(await keepPage(table, args, shown, (await operator.current(signal)).location));
        }
      } catch (error) {
        if (!(error instanceof ActionError) || pages.length === 0) throw error;
        const reason = host.prompts.render(error.advice);
        throw new ActionError(
          message('errors/data/part-stored', { pages: pages.length, total: store.rows.length, reason }),
        );
      }
      const sum = (count: keyof Counts) => pages.reduce((total, page) => total + page[count], 0);
      const columns = schema ? store.columns : [...new Set(pages.flatMap((page) => page.columns))];
      const rows = [...new Set(pages.flatMap(({ ids }) => ids))].map((at) => store.rows[at] ?? {});
      const told = {
        partial: Boolean(first.partial),
        ...(next ? { pages: pages.length } : { more: first.paging?.more }),
        lacking: columns.filter((column) => !pages.some((page) => page.columns.includes(column))),
        found: pages[0]?.found,
      };
      const counts = { added: sum('added'), dropped: sum('dropped'), equal: sum('equal') };
      return { ...effectOf(counts, told, wholeRows(columns, rows)), navigated: pages.length > 1 };
    },
  });

  const actions: Action[] = operator.traits.has('table') ? [collectGiven, collectWhole] : [collectGiven];
  return {
    actions,
    prompt() {
      const told = { count: store.rows.length, last: sampleOf(store.rows.at(-1)) };
      return {
        briefing: [message('data/collecting', { schema: schema && escapeTags(JSON.stringify(schema.json)) })],
        context: told.count > 0 ? [message('data/rows', mapText(told, escapeTags))] : [],
      };
    },
    finish: (result) => saveRows(store, settings.out, result, reporter),
  };
}
