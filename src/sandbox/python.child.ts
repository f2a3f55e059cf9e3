import { readSync, writeSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import cellsSource from './cells.py';
import hostSource from './host.py';
import { LIMITS, OUT_OF_MEMORY } from './limits.ts';
import { lockDown } from './lock-down.ts';

// Not the standard streams, which stop blocking as soon as anything in Node touches them.
const [INPUT, OUTPUT] = [3, 4];
const SIGINT = 2;
const CHECK_EVERY_MS = 20;
const NAP_MS = 5;

const [entry = '', snapshotSize] = process.argv.slice(2);
const parent = process.ppid;

function writeAll(bytes: Uint8Array): number {
  for (let written = 0; written < bytes.length; ) written += writeSync(OUTPUT, bytes, written);
  return bytes.length;
}

function readSome(into: Uint8Array): number {
  // The pipe ends with the parent.
  return readSync(INPUT, into) || process.exit(0);
}

function readSnapshot(size: number): Uint8Array {
  const snapshot = new Uint8Array(size);
  for (let read = 0; read < size; ) read += readSome(snapshot.subarray(read));
  return snapshot;
}

lockDown();
const { loadPyodide }: typeof import('pyodide') = await import(pathToFileURL(entry).href);
const options = { indexURL: dirname(entry) + sep, jsglobals: Object.create(null), env: { HOME: '/home/pyodide' } };

async function writeSnapshot(): Promise<void> {
  const python = await loadPyodide({ ...options, _makeSnapshot: true });
  python.runPython(`${hostSource}\n${cellsSource}`);
  writeAll(python.makeMemorySnapshot());
}

/** Never returns, so Node's event loop never turns again and nothing that Python sets off can go on behind it. */
async function serve(size: number): Promise<void> {
  const python = await loadPyodide({ ...options, _loadSnapshot: readSnapshot(size) });
  let deadline = Number.POSITIVE_INFINITY;
  let checked = 0;
  python.setStdout({ write: writeAll });
  python.setStderr({ write: (bytes: Uint8Array) => bytes.length });
  python.setStdin({
    read(into) {
      const began = performance.now();
      const count = readSome(into);
      deadline += performance.now() - began;
      return count;
    },
  });
  // Python reads this between instructions.
  const interrupts = {
    get 0() {
      const now = performance.now();
      if (now - checked < CHECK_EVERY_MS) return 0;
      checked = now;
      if (process.memoryUsage.rss() > LIMITS.processBytes) process.exit(OUT_OF_MEMORY);
      if (process.ppid !== parent) process.exit(0);
      if (now < deadline) return 0;
      deadline = Number.POSITIVE_INFINITY;
      return SIGINT;
    },
    set 0(_cleared: number) {},
  };
  python.setInterruptBuffer(interrupts as unknown as Int32Array);
  const nothing = new Int32Array(new SharedArrayBuffer(4));
  python.globals.set('nap', () => void Atomics.wait(nothing, 0, 0, NAP_MS));
  python.runPython('start()');
  const [nextCell, runCell] = [python.globals.get('next_cell'), python.globals.get('run_cell')];
  for (;;) {
    deadline = Number.POSITIVE_INFINITY;
    const seconds = nextCell();
    deadline = performance.now() + seconds * 1000;
    runCell();
  }
}

await (snapshotSize ? serve(Number(snapshotSize)) : writeSnapshot());
