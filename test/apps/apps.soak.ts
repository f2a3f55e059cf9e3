import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { cleanEnv, ROOT, tempDir } from '../support/cli.ts';

describe.each(['django-admin', 'dokuwiki', 'gitea', 'wordpress'])('a short change in %s', (app) => {
  async function attempt(mode) {
    const { tasks } = await import(`../../bench/apps/${app}/tasks.mjs`);
    const { id } = tasks.find(({ level, kind }) => level === 'short' && kind === 'change');
    const out = join(tempDir(), 'results.jsonl');
    const args = ['bench/apps/run.mjs', '--app', app, '--task', id, mode, '--out', out];
    await promisify(execFile)(process.execPath, args, { cwd: ROOT, env: cleanEnv() });
    return JSON.parse(readFileSync(out, 'utf8'));
  }

  test('is solved by its reference, which changes nothing else', async () => {
    expect(await attempt('--reference')).toMatchObject({ solved: true, status: 'done', collateral: false });
  });

  test('is not solved by a bare claim', async () => {
    expect(await attempt('--noop')).toMatchObject({ solved: false, falseDone: true, collateral: false });
  });
});
