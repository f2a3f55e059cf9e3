import { z } from 'zod';
import type { Feature } from '../../agent/feature.ts';
import { type Action, dataArgument, defineAction, type Effect } from '../../core/action.ts';
import { ActionError, ErrandError } from '../../core/errors.ts';
import type { Row } from '../../core/events.ts';
import { inert, mapText, message } from '../../core/message.ts';
import { shorten } from '../../core/text.ts';
import type { FeatureHost } from '../feature-host.ts';
import { checkRows, columnsOf } from './check-rows.ts';
import { collect, collectTable } from './collecting-calls.ts';
import { loadSchema } from './load-schema.ts';
import { RowStore } from './row-store.ts';
import { checkWritable, saveRows } from './save-rows.ts';
import { tableRows } from './table-rows.ts';

const MAX_ROWS = 200_000;
const SAMPLE_CHARACTERS = 200;

const sampleOf = (row: Row | undefined): string => (row ? shorten(JSON.stringify(row), SAMPLE_CHARACTERS) : '');

function rowSchemaOf({ settings, extensions }: FeatureHost) {
  const source = extensions.rowSchema ?? settings.rowSchema;
  const schema = source ? loadSchema(source, 'rowSchema') : undefined;
  if (!schema || columnsOf(schema).length > 0) return schema;
  throw new ErrandError(
    'input',
    '--row-schema names no columns. Give the schema of one row: an object with properties.',
  );
}

export function collector(host: FeatureHost, run: NonNullable<FeatureHost['run']>): Feature {
  const { settings, surface, reporter } = host;
  const schema = rowSchemaOf(host);
  if (settings.out) checkWritable(settings.out);
  const store = new RowStore();
  if (schema) store.columns = columnsOf(schema);
  for (const event of run.past) if (event.type === 'collected') store.add(event);

  function keep(columns: string[], rows: Row[], partial = false): Effect {
    if (store.rows.length + rows.length > MAX_ROWS) {
      throw new ActionError(message('errors/data/too-many-rows', { limit: MAX_ROWS }));
    }
    const fresh = store.add({ columns, rows });
    if (fresh.length > 0) run.context().emit({ type: 'collected', columns: store.columns, rows: fresh });
    const counts = { added: fresh.length, dropped: rows.length - fresh.length, total: store.rows.length };
    return {
      says: [message('effects/data/collected', { ...counts, partial })],
      changed: fresh.length > 0,
      value: counts,
    };
  }

  const collectGiven = defineAction({
    ...collect,
    args: z.object({ rows: dataArgument({ type: 'array', minItems: 1, items: schema?.json ?? { type: 'object' } }) }),
    effect: 'read',
    async run(args) {
      const rows = await checkRows([run.context().operator.redact(args.rows)].flat(), store.columns, schema);
      return keep(rows.flatMap(Object.keys), rows);
    },
  });

  const collectWhole = defineAction({
    ...collectTable,
    effect: 'read',
    async run({ id, text, columns: names = [] }, { signal }) {
      const { operator } = run.context();
      const table = operator.redact(await surface.table?.({ id, text }, signal));
      if (!table?.rows.length) throw new ActionError(message('errors/data/no-table', { id, text }));
      const { columns, rows } = tableRows(table, operator.redact(names), store.columns);
      if (!schema) return keep(columns, rows, table.partial);
      const wanted = columns.filter((column) => store.columns.includes(column));
      if (wanted.length === 0) {
        throw new ActionError(message('errors/data/other-columns', { found: columns, wanted: store.columns }));
      }
      const picked = rows.map((row) => Object.fromEntries(wanted.map((column) => [column, row[column]])));
      return keep(wanted, await checkRows(picked, store.columns, schema), table.partial);
    },
  });

  const actions: Action[] = surface.table ? [collectGiven, collectWhole] : [collectGiven];
  return {
    actions,
    briefing: () => [message('data/collecting', { schema: schema && inert(JSON.stringify(schema.json)) })],
    context() {
      const told = { count: store.rows.length, last: sampleOf(store.rows.at(-1)) };
      return told.count > 0 ? [message('data/rows', mapText(told, inert))] : [];
    },
    finish: (result) => saveRows(store, settings.out, result, reporter),
  };
}
