import { parse } from 'node:path';
import { z } from 'zod';
import { isEncoding } from '../../util/files.ts';
import { batchIds, batchPlan, createBatch, readBatch, removeBatch } from '../batches/batch-store.ts';
import { batchSummary, batchView, resultTable, rowStatus, summaryOf, viewOf } from '../batches/batch-view.ts';
import { Refusal } from '../refusal.ts';
import { readBytes, route } from '../route.ts';
import { NOTHING } from '../schemas.ts';
import { sendTable, tableFormat } from '../send-file.ts';

const MAX_SHEET_BYTES = 50e6;

const id = z.string().regex(/^\w[\w-]{0,99}$/, 'expected the id of a batch');

export const BATCH_ROUTES = {
  'GET /batches': route({
    summary: 'List the batches, newest first',
    input: NOTHING,
    reply: z.array(batchSummary),
    handle: (_input, services) =>
      batchIds(services.home).map((one) => summaryOf(services, readBatch(services.home, one))),
  }),
  'POST /batches': route({
    summary: 'Upload a CSV, .xlsx, JSON or Markdown file as a new batch',
    input: z.object({
      file: z.string().min(1).max(1000).describe('its name'),
      sheet: z.string().min(1).optional().describe("the workbook's sheet, if not the first"),
      encoding: z.string().refine(isEncoding, 'expected a name such as utf-8, windows-1252 or shift_jis').optional(),
    }),
    upload: true,
    reply: batchView,
    status: 201,
    async handle({ file, ...reading }, services, context) {
      const bytes = await readBytes(context, MAX_SHEET_BYTES, 'The file is over the limit of 50 MB. Split it.');
      return viewOf(services, (await createBatch(services.home, file, bytes, reading)).id);
    },
  }),
  'GET /batches/:id': route({
    summary: "A batch's set-up, its progress and a page of its rows",
    input: z.object({ id, page: z.coerce.number().int().min(0).optional(), status: rowStatus.optional() }),
    reply: batchView,
    handle: ({ id: batch, ...wanted }, services) => viewOf(services, batch, wanted),
  }),
  'POST /batches/:id/start': route({
    summary: 'Run rows of a batch. A row that is done is not run again',
    input: z.object({
      id,
      revision: z.string().describe('that of the set-up which the caller has seen'),
      plan: batchPlan,
      rows: z
        .union([z.enum(['one', 'left', 'failed', 'anew']), z.array(z.int().min(1)).min(1).max(1000)])
        .describe('anew forgets all results. Numbers name rows to start again though they may have taken effect'),
    }),
    reply: batchView,
    async handle({ id: batch, ...start }, services) {
      await services.batches.start(services, batch, start);
      return viewOf(services, batch);
    },
  }),
  'POST /batches/:id/stop': route({
    summary: 'Stop a batch, and reply once its rows have ended',
    input: z.object({ id }),
    reply: batchView,
    handle: ({ id: batch }, services) => services.batches.stop(batch).then(() => viewOf(services, batch)),
  }),
  'GET /batches/:id/results/:format': route({
    summary: 'The sheet with a result beside each row, as a file',
    input: z.object({ id, format: tableFormat }),
    reply: 'application/octet-stream',
    async handle({ id: named, format }, services, context) {
      const batch = readBatch(services.home, named);
      return sendTable(context, `${parse(batch.file).name}-results`, format, await resultTable(services, batch));
    },
  }),
  'POST /batches/:id/remove': route({
    summary: 'Delete a batch, with its copy of the sheet and its results. Its runs stay',
    input: z.object({ id }),
    reply: NOTHING,
    handle({ id: batch }, { home, batches }) {
      readBatch(home, batch);
      if (batches.isBusyWith(batch)) throw new Refusal(409, 'This batch is under way. Stop it first.');
      removeBatch(home, batch);
      return {};
    },
  }),
};
