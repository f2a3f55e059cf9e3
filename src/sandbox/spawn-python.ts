import { type ChildProcess, spawn } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { packagePath } from '../util/package-root.ts';
import { LIMITS } from './limits.ts';

const WASM_PAGE = 2 ** 16;

export interface PythonChild {
  process: ChildProcess;
  input: Writable;
  output: Readable;
  faults: Readable;
}

export const childProgram = (): string => realpathSync(packagePath('dist', 'python.child.js'));

export const pyodideFolder = (): string =>
  dirname(realpathSync(createRequire(packagePath('package.json')).resolve('pyodide/package.json')));

const alive = new Set<ChildProcess>();
process.once('exit', () => {
  for (const child of alive) child.kill('SIGKILL');
});

/** Starts the child with no environment, no right to write, start or load anything, and only its own code to read. */
export function spawnPython(...args: string[]): PythonChild {
  const [program, pyodide] = [childProgram(), pyodideFolder()];
  // Pyodide imports this package as it starts, needed or not.
  const ws = dirname(realpathSync(createRequire(join(pyodide, 'package.json')).resolve('ws/package.json')));
  const flags = [
    process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission',
    ...[dirname(program), pyodide, ws].map((folder) => `--allow-fs-read=${join(folder, '*')}`),
    '--disallow-code-generation-from-strings',
    `--wasm-max-mem-pages=${LIMITS.heapBytes / WASM_PAGE}`,
    '--max-old-space-size=256',
    '--no-warnings',
  ];
  const child = spawn(process.execPath, [...flags, program, join(pyodide, 'pyodide.mjs'), ...args], {
    env: {},
    cwd: pyodide,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    windowsHide: true,
  });
  alive.add(child);
  child.once('exit', () => alive.delete(child));
  const [faults, input, output] = child.stdio.slice(2) as [Readable, Writable, Readable];
  // A child that has died is noticed by its exit.
  input.on('error', () => {});
  return { process: child, input, output, faults };
}
