import type { Context } from 'hono';
import { z } from 'zod';
import { printXlsx } from '../batch/results/print-xlsx.ts';
import type { Row } from '../core/events.ts';
import { printRows } from '../extensions/data/print-rows.ts';

export const tableFormat = z.enum(['csv', 'xlsx', 'json']);

export interface RowTable {
  columns: string[];
  rows: Row[];
}

/** Whatever it holds, a browser saves it and does not show it as a page of the server's. */
export const sendFile = (context: Context, name: string, content: string | Uint8Array | ReadableStream): Response =>
  context.body(content as string, 200, {
    'content-type': 'application/octet-stream',
    'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(Buffer.from(name).toString())}`,
  });

export async function sendTable(
  context: Context,
  name: string,
  format: z.output<typeof tableFormat>,
  { columns, rows }: RowTable,
): Promise<Response> {
  const file = `${name}.${format}`;
  if (format === 'xlsx') {
    const cells = rows.map((row) =>
      columns.map((column) => (Object.hasOwn(row, column) ? (row[column] ?? null) : null)),
    );
    return sendFile(context, file, await printXlsx([columns, ...cells]));
  }
  // Without the mark, Excel takes the text to be in the system's encoding.
  return sendFile(context, file, (format === 'csv' ? '\ufeff' : '') + printRows(file, columns, rows));
}
