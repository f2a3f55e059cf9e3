import { join, resolve } from 'node:path';
import { type Action, defineAction } from '../../core/action.ts';
import { ActionError } from '../../core/errors.ts';
import type { Row } from '../../core/events.ts';
import { message } from '../../core/message.ts';
import type { Table } from '../../core/surface.ts';
import { nameBeside, writeAtomically } from '../../util/files.ts';
import type { ExtensionHost } from '../common/extension-host.ts';
import { clientTable } from './collecting-calls.ts';
import { printRows, wholeRows } from './print-rows.ts';
import { tableRows } from './table-rows.ts';
import { MAX_ROWS, readRows, turnEffect, turnPages } from './turn-pages.ts';

const MAX_PRINTED = 12_000;
const SAMPLE_ROWS = 5;

/** Cells keep to their line, as page text that began one could pass for a control. */
const printRow = (cells: unknown[]): string => JSON.stringify(cells);

/** `collect_table` for a client, which has no run to store rows in: it gets them, or a file if they are many. */
export const collectForClient = ({ operator, settings, places }: ExtensionHost): Action =>
  defineAction({
    ...clientTable,
    effect: 'read',
    effectOf: turnEffect,
    does: 'report',
    async run({ id, text, next }, { signal }) {
      const reading = { whole: true, most: MAX_ROWS, signal };
      const first = await readRows(operator, { id, text, next }, reading);
      if (!first?.rows.length) throw new ActionError(message('errors/data/no-table', { id, text }));
      const readLike = (like: Table['shape']) => readRows(operator, { like, next }, reading);
      const pages: { columns: string[]; rows: Row[] }[] = [];
      let count = 0;
      for await (const table of next ? turnPages(first, operator, readLike, signal) : [first]) {
        pages.push(tableRows(table, [], pages[0]?.columns ?? []));
        count += table.rows.length;
        if (count > MAX_ROWS) throw new ActionError(message('errors/data/too-many-rows', { limit: MAX_ROWS }));
      }
      const columns = [...new Set(pages.flatMap((page) => page.columns))];
      const rows = wholeRows(
        columns,
        pages.flatMap((page) => page.rows),
      );
      const lines = rows.map((row) => printRow(columns.map((column) => row[column])));
      const folder = resolve(settings.downloadDir ?? join(places.home, 'downloads'));
      const file = lines.join('\n').length > MAX_PRINTED ? nameBeside(join(folder, 'table.csv'), 'rows') : undefined;
      if (file) writeAtomically(file, printRows(file, columns, rows), 0o600);
      const told = {
        count: rows.length,
        columns: printRow(columns),
        lines: file ? lines.slice(0, SAMPLE_ROWS) : lines,
        file,
        more: !next && Boolean(first.paging?.more || first.paging?.id),
      };
      return { says: [message('effects/data/table', told)], value: rows, navigated: pages.length > 1 };
    },
  });
