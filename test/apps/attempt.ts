import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cleanEnv, ROOT, tempDir } from '../support/cli.ts';

/** The result of one task of the benchmark. `flags` go to Errand. */
export async function attempt(app, task, mode, flags = []) {
  const out = join(tempDir(), 'results.jsonl');
  const args = ['bench/apps/run.mjs', '--app', app, '--task', task, ...mode.split(' '), '--out', out, '--', ...flags];
  // It exits with 1 when a reference does not solve its task, which a guard brings about on purpose.
  await promisify(execFile)(process.execPath, args, { cwd: ROOT, env: cleanEnv() }).catch((error) => {
    if (!existsSync(out)) throw error;
  });
  return JSON.parse(readFileSync(out, 'utf8'));
}
