import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

// Each script gets one good row, one bad one, and each of the seven kinds of fault.
test.each([
  ['django-admin', 'record'],
  ['dokuwiki', 'export'],
  ['gitea', 'record'],
])('a script for %s, made by %s, does good rows once and reports the others', async (app, made) => {
  const flags = ['--app', app, '--made', made, '--rows', '2', '--faults', '42'];
  const { stdout } = await promisify(execFile)(process.execPath, ['bench/scripts/run.js', ...flags]);
  expect(stdout).toMatch(/\| 1 of 1 \| 1 of 1 \| 7 \| 7 of 7 \| \d \| 0 \| 0 \| 0 \|/);
});
