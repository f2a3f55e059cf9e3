import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist', 'cli.js');

const folders = [];
afterAll(async () => {
  // A browser's children may still write as it exits, and only this `rm` lists a folder again when it retries.
  for (const folder of folders.splice(0)) await rm(folder, { recursive: true, force: true, maxRetries: 8 });
});

/** A new folder holding `files` (path to content), removed after the test file. */
export function tempDir(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'errand-test-')));
  folders.push(folder);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** This process's environment with an empty home, and none of the developer's own keys or settings. */
export function cleanEnv(env = {}) {
  const personal = /_API_KEY$|_BASE_URL$|^(OTEL|AWS|AZURE|GOOGLE|CLOUDSDK)_|^ERRAND_(?!BROWSER$|MODELS$|THREADS$)/;
  const kept = Object.entries(process.env).filter(([name]) => !personal.test(name));
  return { ...Object.fromEntries(kept), ERRAND_HOME: env.ERRAND_HOME ?? tempDir(), ...env };
}

/** Starts the built command. `ended` resolves to `{ code, signal, stdout, stderr }`. */
export function startErrand(args, { env = {}, cwd = tempDir(), input = '' } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: cleanEnv(env) });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  return { child, output, ended: once(child, 'close').then(([code, signal]) => ({ code, signal, ...output })) };
}

export const errand = (args, options) => startErrand(args, options).ended;
