import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeAtomically } from '../util/files.ts';
import type { Evaluated } from './evaluate.ts';
import { htmlReport } from './report/html-report.ts';
import { type Evaluation, VERSION } from './summarise.ts';

const MAX_RESULTS_BYTES = 200 * 2 ** 20;

/** Writes an evaluation's results and report into its own folder. `report` is where the results say the report is. */
export function keepResults(
  home: string,
  { evaluation, readyVariants, folder }: Evaluated,
  report = reportPath(folder),
) {
  const result = { ...evaluation, report };
  const json = `${JSON.stringify(result, null, 2)}\n`;
  const html = htmlReport(evaluation, readyVariants, home);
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
  existsSync(keptFolder(home, '')) ? readdirSync(keptFolder(home, '')) : [];
