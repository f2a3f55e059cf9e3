import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { z } from 'zod';
import type { Row, RunEvent } from '../../core/events.ts';
import { isRecord } from '../../util/is-record.ts';
import { isFile } from '../../util/paths.ts';
import { journalOf } from '../recorded.ts';
import { Refusal } from '../refusal.ts';
import { route } from '../route.ts';
import { runId } from '../schemas.ts';
import { type RowTable, sendFile, sendTable, tableFormat } from '../send-file.ts';

const SHOWN_ROWS = 100;

const isList = (value: unknown): value is Record<string, unknown>[] =>
  Array.isArray(value) && value.length > 0 && value.every(isRecord);

const cellOf = (value: unknown): Row[string] =>
  typeof value === 'object' && value !== null ? JSON.stringify(value) : ((value ?? null) as Row[string]);

/** A structured answer as rows: a list of records, alone or as an object's only field, or else one record. */
function recordsIn(data: unknown): Record<string, unknown>[] {
  if (!isRecord(data)) return isList(data) ? data : [];
  const [only, ...others] = Object.values(data);
  return others.length === 0 && isList(only) ? only : [data];
}

/** The rows that a run has collected, or else those of its answer. */
function tableOf(events: RunEvent[]): RowTable & { from: 'collected' | 'answer' } {
  const collected = events.filter((event) => event.type === 'collected');
  const columns = collected.at(-1)?.columns;
  if (columns) return { from: 'collected', columns, rows: collected.flatMap(({ rows }) => rows) };
  const last = events.at(-1);
  const records = recordsIn(last?.type === 'ended' ? last.result.data : undefined);
  const rows = records.map((record) =>
    Object.fromEntries(Object.entries(record).map(([key, value]) => [key, cellOf(value)])),
  );
  return { from: 'answer', columns: [...new Set(rows.flatMap(Object.keys))], rows };
}

/** With those from before it was resumed. */
const downloadsOf = (events: RunEvent[]): string[] => [
  ...new Set(events.flatMap((event) => (event.type === 'ended' && event.result.downloads) || [])),
];

export const RESULT_ROUTES = {
  'GET /runs/:run/results': route({
    summary: "A run's first rows, collected or in its structured answer, and the names of the files that it downloaded",
    input: z.object({ run: runId, limit: z.coerce.number().int().min(1).default(SHOWN_ROWS) }),
    reply: z.object({
      from: z.enum(['collected', 'answer']),
      columns: z.array(z.string()),
      rows: z.array(z.record(z.string(), z.unknown())),
      count: z.int(),
      downloads: z.array(z.string()),
    }),
    handle({ run, limit }, { home }) {
      const events = journalOf(home, run);
      const { rows, ...table } = tableOf(events);
      const downloads = downloadsOf(events).map((path) => basename(path));
      return { ...table, rows: rows.slice(0, limit), count: rows.length, downloads };
    },
  }),
  'GET /runs/:run/rows/:format': route({
    summary: "All of a run's rows, as a file",
    input: z.object({ run: runId, format: tableFormat }),
    reply: 'application/octet-stream',
    handle({ run, format }, { home }, context) {
      const table = tableOf(journalOf(home, run));
      if (table.rows.length === 0) throw new Refusal(404, `Run ${run} has no rows.`);
      return sendTable(context, run, format, table);
    },
  }),
  'GET /runs/:run/downloads/:index': route({
    summary: 'A file that a run downloaded, by its place in the list, from 0',
    input: z.object({ run: runId, index: z.coerce.number().int().min(0) }),
    reply: 'application/octet-stream',
    handle({ run, index }, { home }, context) {
      const path = downloadsOf(journalOf(home, run))[index];
      if (!path) throw new Refusal(404, `Run ${run} has no such download.`);
      if (!isFile(path)) throw new Refusal(404, `${path} has been moved or removed since.`);
      return sendFile(context, basename(path), Readable.toWeb(createReadStream(path)) as ReadableStream);
    },
  }),
};
