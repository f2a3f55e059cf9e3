import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import pTimeout from 'p-timeout';
import { ErrandError } from '../../../core/errors.ts';
import { writeAtomically } from '../../../util/files.ts';
import type { BrowserSettings } from '../settings.ts';
import { type Browser, Connection, ignore } from './connection.ts';
import { browserFlags } from './flags.ts';
import { profilePreferences } from './preferences.ts';
import { makeScratch, removeScratch, removeStaleScratch } from './scratch.ts';

const START_MS = 60_000;

function overPipes(input: Writable, output: Readable): Connection {
  const connection = new Connection((message) => input.write(`${message}\0`));
  let unfinished = '';
  output.setEncoding('utf8').on('data', (chunk: string) => {
    const [first = '', ...rest] = chunk.split('\0');
    unfinished += first;
    for (const next of rest) {
      const message = unfinished;
      unfinished = next;
      connection.receive(message);
    }
  });
  input.on('error', ignore);
  output.on('error', ignore).on('close', () => connection.end());
  return connection;
}

function failedStart(program: string, log: string, settings: BrowserSettings): ErrandError {
  if (settings.headed && /X server|\$DISPLAY|platform failed to init/i.test(log)) {
    return new ErrandError('setup', 'There is no screen to show the browser on. Set DISPLAY, or run without a window.');
  }
  const lines = log.trim().split('\n');
  const reason = (lines.find((line) => line.includes('FATAL')) ?? lines.at(-1) ?? '').slice(0, 300);
  return new ErrandError(
    'setup',
    `The browser ${program} did not start${reason && ` (${reason})`}. Set ERRAND_BROWSER to a working Chrome, Chromium or Edge.`,
  );
}

/** Starts a browser that speaks over a pipe, and so ends when this process does, however that ends. */
export async function launch(program: string, settings: BrowserSettings): Promise<Browser> {
  const preferences = JSON.stringify(profilePreferences(settings.certificate));
  const scratch = makeScratch();
  writeAtomically(join(scratch, 'Default', 'Preferences'), preferences);
  // In a process group of its own, Ctrl-C does not reach it before we have finished with it.
  const detached = process.platform !== 'win32';
  const child = spawn(program, browserFlags(settings, scratch), {
    detached,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  let log = '';
  child.stderr?.on('data', (chunk) => {
    log = (log + chunk).slice(-4000);
  });
  const connection = overPipes(child.stdio[3] as Writable, child.stdio[4] as Readable);
  const exited = new Promise<void>((resolve) => {
    child.on('exit', () => resolve());
    child.on('error', (error) => {
      log += `\n${error.message}`;
      connection.end();
      resolve();
    });
  });
  let swept: Promise<void> | undefined;
  let closed: Promise<void> | undefined;

  async function stop(): Promise<void> {
    connection.end();
    try {
      // The profile is thrown away, so there is nothing for the browser to save first.
      if (detached && child.pid) process.kill(-child.pid, 'SIGKILL');
      else child.kill('SIGKILL');
    } catch {
      // It has already gone.
    }
    await exited;
    for (const stream of child.stdio) stream?.destroy();
    await Promise.all([removeScratch(scratch), swept]);
  }

  const close = (): Promise<void> => (closed ??= stop());
  try {
    await pTimeout(connection.root.send('Browser.getVersion'), { milliseconds: START_MS });
  } catch {
    await close();
    throw failedStart(program, log, settings);
  }
  swept = removeStaleScratch();
  return { connection, isAttached: false, scratch, close };
}
