import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readText, writeAtomically } from '../util/files.ts';
import type { Evaluated } from './evaluate.ts';
import { htmlReport } from './report/html-report.ts';
import { type Evaluation, VERSION } from './summarise.ts';

const MAX_RESULTS_BYTES = 200 * 2 ** 20;

/** Another id for an evaluation of the same suite. */
export const freshId = (id: string): string => id.replace(/[\da-f]{8}$/, randomBytes(4).toString('hex'));

/** Moves a comparison's verdict out of the way of the next one's. */
function setAside(home: string, folder: string): void {
  const files = ['results.json', 'report.html'].filter((file) => existsSync(join(folder, file)));
  const aside = keptFolder(home, freshId(basename(folder)));
  for (const file of files) {
    mkdirSync(aside, { recursive: true });
    renameSync(join(folder, file), join(aside, file));
  }
}

/** Writes an evaluation's results and report into its own folder. `report` is where the results say the report is. */
export function keepResults(
  home: string,
  { evaluation, readyVariants, folder }: Evaluated,
  report = reportPath(folder),
) {
  const result = { ...evaluation, report };
  const json = `${JSON.stringify(result, null, 2)}\n`;
  const html = htmlReport(evaluation, readyVariants, home);
  if (readyVariants.length > 1) setAside(home, folder);
  writeAtomically(join(folder, 'results.json'), json, 0o600);
  writeAtomically(reportPath(folder), html, 0o600);
  return { result, json, html };
}

export const reportPath = (folder: string): string => join(folder, 'report.html');

export const keptFolder = (home: string, id: string): string => join(home, 'evals', id);

/** The results in the folder `id`, and when they were written. Undefined if there are none that can be read. */
export function keptResults(home: string, id: string): { evaluation: Evaluation; time: string } | undefined {
  const path = join(keptFolder(home, id), 'results.json');
  try {
    const evaluation: Evaluation = JSON.parse(readText(path, MAX_RESULTS_BYTES));
    return evaluation.version <= VERSION && Array.isArray(evaluation.variants)
      ? { evaluation, time: statSync(path).mtime.toISOString() }
      : undefined;
  } catch {
    return undefined;
  }
}

export const keptIds = (home: string): string[] =>
  (existsSync(keptFolder(home, '')) ? readdirSync(keptFolder(home, '')) : []).filter((id) => /-[\da-f]{8}$/.test(id));
