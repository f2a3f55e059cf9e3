import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fstatSync, mkdtempSync, openSync, readSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pTimeout from 'p-timeout';
import { ErrandError, errorText } from '../../core/errors.ts';
import type { Variables } from './schema.ts';
import { fillCommand } from './variables.ts';

const OUTPUT_SHOWN = 1000;
const GRACE_MS = 3000;

interface Started {
  /** Resolves to nothing if it succeeded, and otherwise to an error with the end of its output. */
  ended: Promise<ErrandError | undefined>;
  /** Ends it, and all that it started. */
  stop(): Promise<void>;
}

function tailOf(file: number): string {
  const buffer = Buffer.alloc(OUTPUT_SHOWN);
  const from = Math.max(0, fstatSync(file).size - OUTPUT_SHOWN);
  return buffer.toString('utf8', 0, readSync(file, buffer, 0, OUTPUT_SHOWN, from)).trim();
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
    else process.kill(-pid, signal);
  } catch {
    // It has already gone.
  }
}

export function startCommand(written: string, vars: Variables, cwd: string): Started {
  const { command, env } = fillCommand(written, vars);
  // A file, not a pipe: a program that the command leaves running can keep writing to it.
  const folder = mkdtempSync(join(tmpdir(), 'errand-command-'));
  const log = openSync(join(folder, 'output'), 'a+');
  const child = spawn(command, {
    shell: true,
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', log, log],
    detached: process.platform !== 'win32',
  });
  const kill = () => child.pid && signalGroup(child.pid, 'SIGKILL');
  process.setMaxListeners(process.getMaxListeners() + 1).once('exit', kill);
  const ended = once(child, 'exit')
    .then(([code, signal]) => (code === 0 ? undefined : `ended with ${signal ?? `exit code ${code}`}`))
    .catch((error) => `could not start: ${errorText(error)}`)
    .then((fault) => {
      const output = tailOf(log);
      closeSync(log);
      rmSync(folder, { recursive: true, force: true });
      process.off('exit', kill).setMaxListeners(process.getMaxListeners() - 1);
      return fault === undefined ? fault : new ErrandError('setup', `"${written}" ${fault}.\n${output}`.trim());
    });
  return {
    ended,
    async stop() {
      if (child.pid) signalGroup(child.pid, 'SIGTERM');
      await pTimeout(ended, { milliseconds: GRACE_MS, message: false });
      kill();
    },
  };
}
