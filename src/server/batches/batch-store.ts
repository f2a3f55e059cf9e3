import { readdirSync, rmSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { z } from 'zod';
import { readTable } from '../../batch/rows/read-table.ts';
import type { Table } from '../../batch/rows/table.ts';
import { readSheet, type Sheet, type Work } from '../../batch/work.ts';
import { storeName } from '../../config/store-name.ts';
import { ErrandError } from '../../core/errors.ts';
import { SILENT } from '../../core/reporter.ts';
import { newRunId } from '../../runs/journal.ts';
import { digest } from '../../util/digest.ts';
import { writeAtomically } from '../../util/files.ts';
import { readJsonLines, refuseNewerFormat } from '../../util/json-lines.ts';
import { isFile, isFolder } from '../../util/paths.ts';
import { Refusal } from '../refusal.ts';
import { askedRun } from '../run-settings.ts';

const VERSION = 1;

export const batchPlan = z.object({
  script: storeName.optional().describe('the name of a saved script'),
  task: z
    .string()
    .trim()
    .min(1)
    .max(100_000)
    .optional()
    .describe("in place of a script; {{ column }} is a row's value"),
  columns: z.record(z.string(), z.string()).default({}).describe("the column for each of the script's parameters"),
  values: z.record(z.string(), z.string()).default({}).describe('the parameters that are the same for every row'),
  signIn: storeName.optional().describe('the name of a script that signs in for all rows'),
  heal: z.boolean().default(false),
  concurrency: z.int().min(1).max(8).optional(),
  budget: z.number().positive().optional().describe('in US dollars, for all rows together'),
  settings: askedRun.omit({ like: true, session: true, saveAs: true }).default({}),
});

export type Plan = z.output<typeof batchPlan>;

export interface StoredBatch {
  id: string;
  /** The uploaded file's name. */
  file: string;
  created: string;
  reading: { sheet?: string | undefined; encoding?: string | undefined };
  total: number;
  /** As they were at the latest start, from which the keys of the ledger's rows follow. */
  plan?: Plan;
  work?: Work;
  /** How many rows were done when it last ended. Absent while it runs, and so after a crash. */
  done?: number | undefined;
  /** Why it last ended before its rows did. */
  error?: string | undefined;
}

export const batchFolder = (home: string, id: string): string => join(home, 'batches', id);

const recordPath = (home: string, id: string): string => join(batchFolder(home, id), 'batch.json');

const inputPath = (home: string, { id, file }: StoredBatch): string => join(batchFolder(home, id), 'input', file);

export const resultsPath = (home: string, id: string): string => join(batchFolder(home, id), 'results.jsonl');

export const revisionOf = ({ plan }: StoredBatch): string => digest(plan ?? null).slice(0, 16);

export const saveBatch = (home: string, batch: StoredBatch): void =>
  writeAtomically(recordPath(home, batch.id), JSON.stringify({ version: VERSION, ...batch }), 0o600);

export function readBatch(home: string, id: string): StoredBatch {
  const [stored] = readJsonLines<StoredBatch & { version: number }>(recordPath(home, id));
  if (!stored) throw new Refusal(404, `There is no batch "${id}".`);
  const { version, ...batch } = stored;
  refuseNewerFormat(recordPath(home, id), version, VERSION);
  return batch;
}

/** Newest first. */
export function batchIds(home: string): string[] {
  const folder = join(home, 'batches');
  return (isFolder(folder) ? readdirSync(folder) : [])
    .filter((id) => isFile(recordPath(home, id)))
    .sort()
    .reverse();
}

export const removeBatch = (home: string, id: string): void =>
  rmSync(batchFolder(home, id), { recursive: true, force: true });

/** The user knows the sheet by its name, and not by where its copy lies. */
async function byItsName<Value>(home: string, { id }: StoredBatch, reading: Promise<Value>): Promise<Value> {
  try {
    return await reading;
  } catch (error) {
    if (!(error instanceof ErrandError)) throw error;
    throw new ErrandError(error.kind, error.message.replaceAll(join(batchFolder(home, id), 'input') + sep, ''));
  }
}

export const tableOf = (home: string, batch: StoredBatch): Promise<Table> =>
  byItsName(home, batch, readTable(inputPath(home, batch), [], batch.reading));

export function sheetOf(home: string, batch: StoredBatch, { columns, values }: Plan, work: Work): Promise<Sheet> {
  const source = { path: inputPath(home, batch), set: values, columns, ...batch.reading };
  return byItsName(home, batch, readSheet(work, source, SILENT));
}

/** Keeps a copy of a sheet as a new batch. One that cannot be read leaves nothing behind. */
export async function createBatch(home: string, name: string, bytes: Uint8Array, reading: StoredBatch['reading']) {
  const file =
    basename(name.replace(/[\\:*?"<>|\p{Cc}]/gu, '_'))
      .replace(/^\.+/, '')
      .slice(-60) || 'sheet';
  const batch: StoredBatch = { id: newRunId(), file, created: new Date().toISOString(), reading, total: 0, done: 0 };
  try {
    writeAtomically(inputPath(home, batch), bytes, 0o600);
    batch.total = (await tableOf(home, batch)).rows.length;
    if (batch.total === 0) throw new Refusal(400, `${file} has no rows under its headings.`);
    saveBatch(home, batch);
    return batch;
  } catch (error) {
    removeBatch(home, batch.id);
    throw error;
  }
}
