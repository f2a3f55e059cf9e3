import { z } from 'zod';
import { ResultTable } from '../../batch/results/result-table.ts';
import { RowLog } from '../../batch/results/row-log.ts';
import type { BatchRow } from '../../batch/work.ts';
import { digest } from '../../util/digest.ts';
import { shorten } from '../../util/text.ts';
import type { RouteServices } from '../route-services.ts';
import type { RowTable } from '../send-file.ts';
import { batchPlan, readBatch, resultsPath, revisionOf, type StoredBatch, sheetOf, tableOf } from './batch-store.ts';

const PAGE_ROWS = 50;
const MAX_CELL_CHARACTERS = 400;

export const rowStatus = z
  .enum(['left', 'cut', 'running', 'waiting', 'done', 'failed', 'unsure', 'faulty'])
  .describe(
    'cut: begun, and it goes on at the next start. unsure: not done, but it may have taken effect. faulty: the row itself cannot be run',
  );

type RowStatus = z.output<typeof rowStatus>;

export const batchSummary = z.object({
  id: z.string(),
  file: z.string(),
  created: z.string().describe('an ISO 8601 time'),
  job: z.string().optional().describe("the script's name, or the task"),
  phase: z.enum(['new', 'running', 'stopping', 'interrupted', 'idle']).describe('interrupted: by the end of a server'),
  total: z.int(),
  done: z.int().optional(),
});

export const batchView = batchSummary.extend({
  revision: z.string(),
  plan: batchPlan.optional(),
  error: z.string().optional(),
  columns: z.array(z.string()),
  sample: z.record(z.string(), z.string()).describe('the first row'),
  hidden: z.int().describe('how many rows the workbook hides, which are left out'),
  encoding: z.string().optional(),
  counts: z.record(rowStatus, z.int()),
  cost: z.number().describe('in US dollars'),
  rows: z.array(
    z.object({
      number: z.int(),
      values: z.array(z.string()),
      status: rowStatus,
      answer: z.string().optional(),
      run: z.string().optional(),
    }),
  ),
  more: z.boolean().describe('rows follow this page of 50'),
});

interface Rows {
  columns: string[];
  rows: (Pick<BatchRow, 'number' | 'values' | 'fault'> & { key?: string })[];
  hidden: number;
  encoding?: string | undefined;
}

/** A page that follows a batch asks for the same sheet again and again. */
let lastRead: { stamp: string; rows: Rows } | undefined;

async function rowsOf({ home }: RouteServices, batch: StoredBatch): Promise<Rows> {
  const { id, plan, work } = batch;
  const stamp = digest([home, id, plan, work]);
  if (lastRead?.stamp === stamp) return lastRead.rows;
  const rows: Rows =
    plan && work
      ? await sheetOf(home, batch, plan, work)
      : await tableOf(home, batch).then((table) => ({ ...table, hidden: table.hidden?.length ?? 0 }));
  lastRead = { stamp, rows };
  return rows;
}

const rowLogOf = ({ home, batches }: RouteServices, id: string): RowLog =>
  batches.atWork(id)?.results.rowLog ?? new RowLog(`${resultsPath(home, id)}.ledger`, true);

export function summaryOf({ batches }: RouteServices, batch: StoredBatch): z.output<typeof batchSummary> {
  const { id, file, created, plan, total, done } = batch;
  const stopped = batches.atWork(id)?.stopper.signal.aborted;
  const atRest = !plan ? 'new' : done === undefined ? 'interrupted' : 'idle';
  const phase = stopped === undefined ? atRest : stopped ? 'stopping' : 'running';
  return { id, file, created, job: plan?.script ?? plan?.task, phase, total, done };
}

function statusOf({ runs }: RouteServices, rowLog: RowLog, { key = '', fault }: Rows['rows'][number]): RowStatus {
  const outcome = rowLog.outcomes.get(key);
  if (fault) return 'faulty';
  if (outcome) return outcome.status === 'done' ? 'done' : outcome.mayHaveActed ? 'unsure' : 'failed';
  const run = rowLog.runs.get(key);
  if (!run) return 'left';
  const phase = runs.own(run)?.state.phase ?? 'ended';
  return phase === 'ended' ? 'cut' : phase === 'waiting' ? 'waiting' : 'running';
}

/** A batch with one page of its rows, or of those of one status. */
export async function viewOf(
  services: RouteServices,
  id: string,
  { page = 0, status: wanted }: { page?: number | undefined; status?: RowStatus | undefined } = {},
): Promise<z.output<typeof batchView>> {
  const { columns, rows, hidden, encoding } = await rowsOf(services, readBatch(services.home, id));
  // It may have ended while its sheet was read.
  const batch = readBatch(services.home, id);
  const rowLog = rowLogOf(services, id);
  const all = rows.map((row) => ({ row, status: statusOf(services, rowLog, row) }));
  const counts = Object.fromEntries(rowStatus.options.map((status) => [status, 0])) as Record<RowStatus, number>;
  for (const { status } of all) counts[status]++;
  const fitting = wanted ? all.filter(({ status }) => status === wanted) : all;
  const cellOf = (text = '') => shorten(text, MAX_CELL_CHARACTERS);
  const shown = fitting.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS).map(({ row, status }) => ({
    number: row.number,
    values: columns.map((column) => cellOf(row.values[column])),
    status,
    answer: row.fault ?? (row.key && cellOf(rowLog.entry(row.key)?.result.answer)),
    run: rowLog.runs.get(row.key ?? ''),
  }));
  return {
    ...summaryOf(services, batch),
    ...{ revision: revisionOf(batch), plan: batch.plan, error: batch.error },
    ...{ columns, hidden, encoding, counts, cost: rowLog.spent },
    sample: Object.fromEntries(columns.map((column) => [column, cellOf(rows[0]?.values[column])])),
    rows: shown,
    more: fitting.length > (page + 1) * PAGE_ROWS,
  };
}

/** Every row of the sheet, with its result if it has one. */
export async function resultTable(services: RouteServices, batch: StoredBatch): Promise<RowTable> {
  const { columns, rows } = await rowsOf(services, batch);
  const rowLog = rowLogOf(services, batch.id);
  const table = new ResultTable(columns);
  const entries = rows.map(({ key = '', values }) => ({
    values,
    entry: rowLog.entry(key),
    hasBegun: rowLog.runs.has(key),
  }));
  for (const { entry } of entries) if (entry) table.widen(entry);
  const header = table.header();
  const lines = entries.map(({ values, entry, hasBegun }) =>
    entry ? table.cells(entry) : [...columns.map((column) => values[column] ?? ''), hasBegun ? 'begun' : 'not run'],
  );
  return {
    columns: header,
    rows: lines.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at] ?? null]))),
  };
}
