import { basename, dirname, join } from 'node:path';
import type { RunEvent } from '../core/events.ts';
import { exportRun } from '../scripts/export/export-run.ts';
import { digest } from '../util/digest.ts';

const MAX_NAME = 50;

const slugOf = (text: string): string =>
  [...text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')].slice(0, MAX_NAME).join('').replace(/^-|-$/g, '');

/** The same words may mean other calls in another test, or later in the same one, so each use has its own script. */
export function scriptPath(testFile: string, testName: string, task: string, use: number): string {
  const name = `${slugOf(task)}-${digest(JSON.stringify([testName, task, use])).slice(0, 8)}.py`;
  return join(dirname(testFile), '__errand__', basename(testFile), name);
}

/** A step starts wherever its test has got to, and the test's server may have another address next time. */
export function scriptOfStep(
  events: readonly RunEvent[],
  values: Record<string, string>,
  site: string | undefined,
): string {
  const exported = (names: Record<string, string>) => exportRun(events, names).replace(/^# (url|viewport): .*\n/gm, '');
  const source = exported(values);
  return site && source.includes(site) ? exported({ ...values, site }) : source;
}
