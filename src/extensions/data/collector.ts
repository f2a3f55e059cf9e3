import { z } from 'zod';
import type { Extension } from '../../agent/extension.ts';
import { type Action, dataArgument, defineAction, type Effect } from '../../core/action.ts';
import { ActionError, ErrandError } from '../../core/errors.ts';
import type { Row } from '../../core/events.ts';
import { escapeTags, mapText, message } from '../../core/message.ts';
import { digest } from '../../util/digest.ts';
import { shorten } from '../../util/text.ts';
import type { ExtensionHost, HostedRun } from '../common/extension-host.ts';
import { checkRows, columnsOf } from './check-rows.ts';
import { collect, collectTable } from './collecting-calls.ts';
import { loadSchema } from './load-schema.ts';
import { decimalMarkOf } from './read-number.ts';
import { markOf, RowStore, type Sifted } from './row-store.ts';
import { checkWritable, saveRows } from './save-rows.ts';
import type { RowSettings } from './settings.ts';
import { tableRows } from './table-rows.ts';
import { timesShown } from './times-shown.ts';

const MAX_ROWS = 200_000;
const SAMPLE_CHARACTERS = 200;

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

  function keep(columns: string[], given: number, sifted: Sifted, partial = false): Effect {
    const { rows, marks, equal, reading } = sifted;
    if (store.rows.length + rows.length > MAX_ROWS) {
      throw new ActionError(message('errors/data/too-many-rows', { limit: MAX_ROWS }));
    }
    store.add(columns, sifted);
    const ownMarks = rows.some((row, at) => markOf(row) !== marks[at]) && { marks };
    const event = { columns: store.columns, rows, location: reading.location, ...ownMarks };
    if (rows.length > 0) run.emit({ type: 'collected', ...event });
    const counts = { added: rows.length, dropped: given - rows.length, total: store.rows.length };
    return {
      says: [message('effects/data/collected', { ...counts, equal, partial })],
      changed: rows.length > 0,
      value: counts,
    };
  }

  const collectGiven = defineAction({
    ...collect,
    args: z.object({ rows: dataArgument({ type: 'array', minItems: 1, items: schema?.json ?? { type: 'object' } }) }),
    effect: 'read',
    takesNumerals: true,
    async run(args, { screen }) {
      const rows = await checkRows([operator.redact(args.rows)].flat(), store.columns, schema);
      const sifted = store.sift(rows, { marks: rows.map(markOf), location: screen.location }, timesShown(screen));
      return keep(rows.flatMap(Object.keys), rows.length, sifted);
    },
  });

  const collectWhole = defineAction({
    ...collectTable,
    effect: 'read',
    async run({ id, text, columns: names = [], decimal }, { screen, signal }) {
      const table = await operator.table({ id, text }, signal);
      // A model is told to call again for the rest. A script would end `done` without it.
      while (run.scripted && table?.partial && table.rows.length <= MAX_ROWS) {
        const rest = await operator.table({ id, text }, signal);
        if (!rest) throw new ActionError(message('errors/data/no-table', { id, text }));
        Object.assign(table, { rows: [...table.rows, ...rest.rows], partial: rest.partial });
      }
      if (!table?.rows.length) throw new ActionError(message('errors/data/no-table', { id, text }));
      const { columns, rows } = tableRows(table, operator.redact(names), store.columns);
      const read = { marks: rows.map(markOf), location: screen.location, origin: table.origin };
      if (!schema) return keep(columns, rows.length, store.sift(rows, read), table.partial);
      const wanted = columns.filter((column) => store.columns.includes(column));
      if (wanted.length === 0) {
        throw new ActionError(message('errors/data/other-columns', { found: columns, wanted: store.columns }));
      }
      const picked = rows.map((row) => Object.fromEntries(wanted.map((column) => [column, row[column]])));
      const markIn = (column: string) => decimal ?? decimalMarkOf(rows.map((row) => row[column]));
      const checked = await checkRows(picked, store.columns, schema, new Map(wanted.map((one) => [one, markIn(one)])));
      // Rows that differ only in a column that is not kept are still different rows.
      const marks =
        wanted.length < columns.length ? read.marks.map((mark) => digest(mark).slice(0, 16)) : checked.map(markOf);
      return keep(wanted, rows.length, store.sift(checked, { ...read, marks }), table.partial);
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
